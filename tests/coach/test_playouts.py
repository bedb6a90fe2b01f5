from companion.coach import playouts
from companion.demo.gallery.stage import played
from companion.rules import Setup


def test_the_last_round_of_four_is_played_out_while_others_still_have_its_gift():
    states = played(Setup(("Ann", "Ben", "Cleo", "Dev")), 0).states
    game = next(game for game in states if game.round == 4 and game.to_move == (2, 3, 4))
    assert (game.thrower, game.dice.fields) == (1, ())
    assert playouts._forecasts(game, 1, 0, 0)[0] > game.sheet(1).total
