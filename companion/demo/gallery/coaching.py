"""A hint, and the computer as an opponent."""

from collections.abc import Iterator

from companion.demo.gallery.stage import Stage


def shots(stage: Stage) -> Iterator[str]:
    stage.game(1, lambda game: game.round == 4 and len(game.dice.hand) == 6 and game.dice.thrown)
    stage.tap("hint")
    yield "hint-first"
    stage.tap("answer:1")
    yield "hint"
    stage.tap("hint:3")
    yield "hint-third"
    stage.game(
        2,
        lambda g: g.round == 3 and g.active == 2 and len(g.dice.hand) == 6 and g.dice.thrown,
        computer="2=hard",
    )
    yield "opponent"
