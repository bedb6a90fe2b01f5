"""Draws scenes with Kivy's graphics: one mesh a layer, kept for as long as the layer stays."""

from array import array
from collections.abc import Iterator
from itertools import islice, product
from string import ascii_lowercase, digits
from textwrap import wrap
from typing import Any, NamedTuple

from kivy.graphics import InstructionGroup, Mesh, PopMatrix, PushMatrix, RenderContext, Scale, Translate
from kivy.graphics.texture import Texture
from kivy.graphics.vertex import VertexFormat
from PIL import Image

from companion.ui.kivy import quads
from companion.ui.kivy.atlas import Atlas, AtlasFull
from companion.ui.scene import fonts, theme
from companion.ui.scene.scale import Font
from companion.ui.scene.shapes import Layer, Picture, Scene, Shape, Text, units_per_pixel

_VERTEX_SHADER = """
$HEADER$
attribute vec2 vOrigin;
attribute vec4 vTint;
void main() {
    frag_color = vTint;
    tex_coord0 = vTexCoords0;
    gl_Position = projection_mat * modelview_mat * vec4(vOrigin + vPosition, 0.0, 1.0);
}
"""
_MOST_QUADS = 2500  # in one mesh; a larger layer gets several
_INDICES = array("H", [4 * quad + corner for quad in range(_MOST_QUADS) for corner in (0, 1, 2, 2, 3, 0)])
_FORMAT = VertexFormat(*quads.FORMAT)
_ATLAS = 1536  # pixels wide. Once it is full, all in it has to be drawn anew
_MOST_SHAPES = 8000  # whose vertices are remembered
_MOST_RESTING = 160  # layers that have left the screen, and may well come back
_LETTERS = (digits, "+−×().,:·", *wrap(ascii_lowercase + "ABCDEFGJPRSTUWY", 7))
_TYPES = [(size, bold) for size in (Font.CAPTION, Font.SMALL, Font.BODY) for bold in (False, True)] + [
    (Font.LEAD, True)
]


class _Built(NamedTuple):
    key: int
    layer: Layer
    meshes: list[Any]


class Painter:
    """The maker of Kivy's drawing instructions for a scene."""

    def __init__(self) -> None:
        self.context = RenderContext(use_parent_projection=True, use_parent_modelview=True, vs=_VERTEX_SHADER)
        self._drawn = InstructionGroup()
        with self.context:
            PushMatrix()
            self._to_top = Translate(0, 0)
            Scale(1, -1, 1)
        self.context.add(self._drawn)
        self.context.add(PopMatrix())
        self._atlas = Atlas(1)  # the window decides its size
        self._size = 0, 0
        self._figures = quads.Figures(self._atlas)
        self._vertices: dict[Shape, bytes] = {}
        self._shown: list[_Built] = []  # for each of the layers
        self._resting: dict[int, _Built] = {}  # by their keys, the latest last
        self._layers: tuple[Layer, ...] = ()
        self._meshes: list[Any] = []  # those in the canvas
        self._unprepared: Iterator[Text] = iter(())
        self._unmeasured = iter("".join(_LETTERS))

    def paint(self, scene: Scene, width: int, height: int) -> None:
        """Show a scene, touching the canvas only if it looks different: an idle screen draws nothing."""
        if (width, height) != self._size:
            self._size, self._to_top.y = (width, height), height
            largest = 1 / units_per_pixel(width, height)
            self._empty_atlas(_ATLAS if largest < 1.2 else 2048 if largest < 3 else 4096)
        if width / scene.width != self._figures.scale:  # all sheets are drawn smaller than the other pages
            self._start_afresh(width / scene.width)
        if scene.layers == self._layers:
            return
        try:
            shown = self._built(scene.layers)
        except AtlasFull:
            self._empty_atlas(self._atlas.side)
            shown = self._built(scene.layers)
        self._layers, self._shown = scene.layers, shown
        self._arrange([mesh for built in shown for mesh in built.meshes])

    def prepare(self) -> None:
        """Measure and draw a few of the usual letters, so that the first game's taps need not."""
        if self._atlas.is_roomy and (text := next(self._unprepared, None)):
            self._figures.vertices(text)
        elif first := next(self._unmeasured, None):
            for second, bold in product(ascii_lowercase + digits, (False, True)):
                fonts.kerned(first, second, bold)

    def _arrange(self, meshes: list[Any]) -> None:
        """Most meshes stay, and taking one out of Kivy's canvas or putting it in is slow."""
        old, new = set(self._meshes), set(meshes)
        if [mesh for mesh in self._meshes if mesh in new] != [mesh for mesh in meshes if mesh in old]:
            new = set()  # their order has changed
        for mesh in old - new:
            self._drawn.remove(mesh)
        staying, self._meshes = old & new, meshes
        for index, mesh in enumerate(meshes):
            if mesh not in staying:
                self._drawn.insert(index, mesh)

    def _built(self, layers: tuple[Layer, ...]) -> list[_Built]:
        """Most layers are the very ones that are shown. Only the others are hashed, and looked for."""
        shown = {id(layer): built for layer, built in zip(self._layers, self._shown, strict=True)}
        stay = [shown.pop(id(layer), None) for layer in layers]
        gone = (built for built in shown.values() if not isinstance(built.layer[0], Picture))
        self._resting.update((built.key, built) for built in gone)
        return [built or self._wake(layer) for layer, built in zip(layers, stay, strict=True)]

    def _wake(self, layer: Layer) -> _Built:
        key = hash(layer)
        if isinstance(layer[0], Picture):  # these are too large to keep once they have gone
            built = next((each for each in self._shown if each.key == key), None)
        else:
            built = self._resting.pop(key, None)
        return built if built and built.layer == layer else _Built(key, layer, self._build(layer))

    def _empty_atlas(self, side: int) -> None:
        self._atlas = self._atlas if side == self._atlas.side else Atlas(side)
        self._atlas.empty()
        scale, self._figures = self._figures.scale, quads.Figures(self._atlas)
        self._start_afresh(scale)

    def _start_afresh(self, scale: float) -> None:
        """Forget all that was placed. Masks and figures are in pixels, and serve at any scale."""
        self._figures.scale = scale
        self._unprepared = (
            Text(0, 0, word, size, theme.TEXT, bold) for size, bold in _TYPES for word in _LETTERS
        )
        self._vertices, self._shown, self._resting, self._layers = {}, [], {}, ()

    def _build(self, layer: Layer) -> list[Any]:
        if isinstance(layer[0], Picture):  # a picture is always a layer of its own
            return [self._picture(layer[0])]
        known, parts = self._vertices, []
        if len(known) > _MOST_SHAPES:
            oldest = islice(known.items(), _MOST_SHAPES // 2)  # those are the sheet's
            self._vertices = known = dict(oldest)
        for shape in layer:
            part = known.get(shape)
            if part is None and not isinstance(shape, Picture):
                part = known[shape] = self._figures.vertices(shape)
            parts.append(part or b"")
        data, most = b"".join(parts), _MOST_QUADS * quads.FLOATS_A_QUAD * 4
        return [self._mesh(data[start : start + most]) for start in range(0, len(data), most)]

    def _mesh(self, data: bytes) -> Any:
        """Filling the mesh that has rested longest is quicker than making one."""
        resting = self._resting
        spare = resting.pop(next(iter(resting))).meshes if len(resting) > _MOST_RESTING else []
        return _filled(spare[0] if spare else _new_mesh(self._atlas.texture), data)

    def _picture(self, picture: Picture) -> Any:
        left, top, width, height = (round(length * self._figures.scale) for length in picture.rect)
        size = (max(1, width), max(1, height))
        image = Image.fromarray(picture.pixels).resize(size, Image.Resampling.BILINEAR, reducing_gap=1.0)
        texture = Texture.create(size=size, colorfmt="rgba")
        texture.blit_buffer(
            Image.merge("RGB", image.split()[::-1]).convert("RGBA").tobytes(), colorfmt="rgba"
        )
        quad = quads.upright((0, 0, width, height), (0, 0, *texture.uvsize), 1)
        return _filled(_new_mesh(texture), quads.placed(quad, left, top, "#ffffff"))


def _new_mesh(texture: Any) -> Any:
    """Return a mesh in a group of its own. Kivy would insert a bare one before the binding of its texture."""
    group = InstructionGroup()
    group.add(Mesh(fmt=_FORMAT, mode="triangles", texture=texture))
    return group


def _filled(group: Any, data: bytes) -> Any:
    mesh = group.children[-1]
    mesh.vertices = floats = array("f", data)
    mesh.indices = _INDICES[: len(floats) // quads.FLOATS_A_QUAD * 6]
    return group
