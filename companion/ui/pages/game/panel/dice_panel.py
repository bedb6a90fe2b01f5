"""The dice and the buttons, for whatever the game awaits."""

from companion.ui.navigation import Navigator
from companion.ui.pages.game.layout import Layout
from companion.ui.pages.game.panel import move_buttons, move_panel, paper_turn
from companion.ui.pages.game.panel.throw_panel import ThrowPanel
from companion.ui.pages.game.state.view import GameView
from companion.ui.scene.canvas import Canvas


def draw(nav: Navigator, view: GameView, c: Canvas, layout: Layout) -> None:
    """Fill the layout's table and buttons."""
    if view.game.awaits_paper:
        paper_turn.draw(nav, view, c, layout)
    elif view.game.awaited:
        ThrowPanel(nav, view).draw(c, layout)
        if not view.throws and not view.sheet.fixed:
            move_buttons.draw_misread(nav, view, c, layout.buttons)
    else:
        move_panel.draw(nav, view, c, layout)
        c.layer()
        move_buttons.draw(nav, view, c, layout.buttons)
    c.layer()
