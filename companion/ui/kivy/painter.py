"""Draws scenes with Kivy's graphics: a few meshes, joined from the vertices that are kept for each layer."""

from array import array
from collections.abc import Iterator
from itertools import chain, islice, pairwise, product, repeat
from string import ascii_lowercase, digits
from textwrap import wrap
from typing import Any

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
# The atlas has one byte a pixel, which reads as a grey with an alpha of 1. A picture has an alpha of 0.
_FRAGMENT_SHADER = """
$HEADER$
void main() {
    vec4 texel = texture2D(texture0, tex_coord0);
    gl_FragColor = mix(vec4(texel.rgb, 1.0), vec4(frag_color.rgb, frag_color.a * texel.r), texel.a);
}
"""
_MOST_QUADS = 2500  # in one mesh
_QUAD = quads.FLOATS_A_QUAD * 4  # bytes
_MOST_BYTES = _MOST_QUADS * _QUAD
_INDICES = array("H", [4 * quad + corner for quad in range(_MOST_QUADS) for corner in (0, 1, 2, 2, 3, 0)])
_FORMAT = VertexFormat(*quads.FORMAT)
_ATLAS = 1536  # pixels wide. Once it is full, all in it has to be drawn anew
_HALF_FULL, _NEARLY_FULL = 0.5, 0.8
_LARGE_LAYER = 48  # shapes, as a sheet has once or twice. Each starts a mesh, so that a tap fills few anew
_MOST_SHAPES = 8000  # whose vertices are remembered
_MOST_LAYERS = 400  # likewise
_LETTERS = (digits, *wrap("+−×().,:·-=?" + ascii_lowercase + "ABCDEFGIJLMNPRSTUWY", 7))
_TYPES = [*product((Font.CAPTION, Font.SMALL, Font.BODY), (False, True)), (Font.LEAD, True)]
_USUAL = [*product(_LETTERS, _TYPES), (digits, (Font.TITLE, True)), (digits, (Font.LEAD, False))]


class Painter:
    """The maker of Kivy's drawing instructions for a scene."""

    def __init__(self) -> None:
        self.context = RenderContext(
            use_parent_projection=True, use_parent_modelview=True, vs=_VERTEX_SHADER, fs=_FRAGMENT_SHADER
        )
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
        # By each layer's address. The layer is kept too, so that no other gets that. `_earlier` goes first.
        self._kept: dict[int, tuple[bytes, Layer]] = {}
        self._earlier: dict[int, tuple[bytes, Layer]] = {}
        self._scales: set[float] = set()  # at which the atlas has masks
        self._layers: tuple[Layer, ...] = ()
        self._runs: dict[int, tuple[tuple[Layer, ...], list[bytes | Picture]]] = {}  # by the first's address
        self._parts: list[bytes | Picture] = []  # what each of the meshes shows
        self._meshes: list[Any] = []
        self._unprepared: Iterator[Text] = iter(())
        self._unmeasured = iter("".join(_LETTERS))

    def paint(self, scene: Scene, width: int, height: int) -> None:
        """Show a scene, touching the canvas only if it looks different: an idle screen draws nothing."""
        if (width, height) != self._size:
            self._size, self._to_top.y = (width, height), height
            largest = 1 / units_per_pixel(width, height)
            self._empty_atlas(_ATLAS if largest < 1.2 else 2048 if largest < 3 else 4096)
        if width / scene.width != self._figures.scale:  # all sheets are drawn smaller than the other pages
            if width / scene.width not in self._scales and self._atlas.used > _HALF_FULL:
                self._empty_atlas(self._atlas.side)
            self._start_afresh(width / scene.width)
            self._scales.add(self._figures.scale)
        if scene.layers == self._layers:
            return
        try:
            self._show(scene.layers)
        except AtlasFull:
            self._empty_atlas(self._atlas.side)
            self._show(scene.layers)

    def prepare(self) -> None:
        """Measure and draw a few of the usual letters, so that the first game's taps need not."""
        if self._atlas.used < _NEARLY_FULL and (text := next(self._unprepared, None)):
            self._figures.vertices(text)
        elif first := next(self._unmeasured, None):
            for second, bold in product(ascii_lowercase + digits, (False, True)):
                fonts.kerned(first, second, bold)

    def tidy(self) -> None:
        """Forget half of what is kept, if that is too much. No tap should wait for this."""
        if len(self._kept) > _MOST_LAYERS:
            self._kept, self._earlier = {}, self._kept
        if len(self._vertices) > _MOST_SHAPES:
            self._vertices = dict(islice(self._vertices.items(), _MOST_SHAPES // 2))  # those are the sheet's
        self._figures.tidy()

    def _show(self, layers: tuple[Layer, ...]) -> None:
        """Fill the meshes whose part of the scene has changed."""
        parts = self._parted(layers)
        while len(self._meshes) > len(parts):
            self._drawn.remove(self._meshes.pop())
        while len(self._meshes) < len(parts):
            self._meshes.append(Mesh(fmt=_FORMAT, mode="triangles"))
            self._drawn.add(self._meshes[-1])
        for mesh, part, before in zip(self._meshes, parts, chain(self._parts, repeat(None)), strict=False):
            if part != before:
                data, texture = self._picture(part) if isinstance(part, Picture) else (part, None)
                mesh.texture, mesh.vertices = texture or self._atlas.texture, array("f", data)
                mesh.indices = _INDICES[: len(data) // _QUAD * 6]
        self._layers, self._parts = layers, parts

    def _parted(self, layers: tuple[Layer, ...]) -> list[bytes | Picture]:
        """Return what each mesh shows. A picture is always a layer of its own."""
        starts = {0, len(layers)}
        for at, layer in enumerate(layers):
            if type(layer[0]) is Picture:
                starts |= {at, at + 1}
            elif len(layer) >= _LARGE_LAYER:
                starts.add(at)
        parts: list[bytes | Picture] = []
        before, self._runs = self._runs, {}
        for start, end in pairwise(sorted(starts)):
            run, known = layers[start:end], before.get(id(layers[start]))
            self._runs[id(run[0])] = known = known if known and known[0] == run else (run, self._joined(run))
            parts += known[1]
        return parts

    def _joined(self, run: tuple[Layer, ...]) -> list[bytes | Picture]:
        if isinstance(picture := run[0][0], Picture):
            return [picture]
        data = b"".join([(self._kept.get(id(layer)) or self._keep(layer))[0] for layer in run])
        return [data[start : start + _MOST_BYTES] for start in range(0, len(data), _MOST_BYTES)]

    def _keep(self, layer: Layer) -> tuple[bytes, Layer]:
        known = self._vertices
        kept = self._earlier.get(id(layer)) or (
            b"".join([known.get(shape) or self._shape(shape) for shape in layer]),
            layer,
        )
        self._kept[id(layer)] = kept
        return kept

    def _shape(self, shape: Any) -> bytes:
        vertices = self._vertices[shape] = self._figures.vertices(shape)
        return vertices

    def _empty_atlas(self, side: int) -> None:
        self._atlas = self._atlas if side == self._atlas.side else Atlas(side)
        self._atlas.empty()
        self._scales.clear()
        scale, self._figures = self._figures.scale, quads.Figures(self._atlas)
        self._start_afresh(scale)

    def _start_afresh(self, scale: float) -> None:
        """Forget all that was placed. Masks and figures are in pixels, and serve at any scale."""
        self._figures.scale = scale
        self._unprepared = (Text(0, 0, word, size, theme.TEXT, bold) for word, (size, bold) in _USUAL)
        self._vertices, self._kept, self._earlier, self._runs = {}, {}, {}, {}
        self._parts, self._layers = [], ()

    def _picture(self, picture: Picture) -> tuple[bytes, Any]:
        """Return a picture's vertices and its texture."""
        left, top, width, height = (round(length * self._figures.scale) for length in picture.rect)
        size = (max(1, width), max(1, height))
        image = Image.fromarray(picture.pixels).resize(size, Image.Resampling.BILINEAR, reducing_gap=1.0)
        texture = Texture.create(size=size, colorfmt="rgba")
        planes = *image.split()[::-1], Image.new("L", size)
        texture.blit_buffer(Image.merge("RGBA", planes).tobytes(), colorfmt="rgba")
        quad = quads.upright((0, 0, width, height), (0, 0, *texture.uvsize), 1)
        return quads.placed(quad, left, top, "#ffffff"), texture
