"""The camera's picture, large."""

from companion.services.camera.tray_camera import TrayCamera
from companion.table.throw.entry import ThrowEntry
from companion.text import troubles
from companion.text.i18n import _
from companion.ui.navigation import Navigator, Page
from companion.ui.scene import theme
from companion.ui.scene.canvas import Canvas
from companion.ui.scene.scale import Font, Gap
from companion.ui.widgets import camera_view
from companion.ui.widgets.controls import heading


class CameraPage(Page):
    """The picture with its reading, and what stands in the way of the throw."""

    def __init__(self, nav: Navigator, camera: TrayCamera, throw: ThrowEntry) -> None:
        super().__init__(nav)
        self._camera, self._throw = camera, throw

    def draw(self, c: Canvas) -> None:
        note, view = heading(c, _("What the camera sees"), self.nav.back).split_bottom(40, Gap.TIGHT)
        sight = self._throw.offer.sight
        if self._camera.picture is not None:
            camera_view.draw_picture(c, view, self._camera.picture, sight.reading if sight else None)
        if problem := self._throw.problem:
            c.paragraph(note, troubles.advice(problem), Font.BODY, theme.WARN, align="centre", middle=True)
