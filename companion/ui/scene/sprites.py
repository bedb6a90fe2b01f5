"""Smooth masks of letters, icons and boxes, for a toolkit that can only place pictures."""

from math import ceil

from PIL import Image, ImageDraw, ImageFilter

from companion.ui.scene import fonts
from companion.ui.scene.icons import GRID, ICONS

# Letters are drawn this much larger. They stay so across, which lets them start between two pixels.
FINE_ACROSS = 3
_ONE_PIXEL_ACROSS = ImageFilter.Kernel((3, 3), (0, 0, 0, 1, 1, 1, 0, 0, 0))


def letters(text: str, size: float, bold: bool) -> tuple[Image.Image, int, int]:
    """Return the mask of a letter or a word, and where its baseline starts in it."""
    fine = FINE_ACROSS
    margin, baseline = ceil(size * 0.15), ceil(size * 1.05)
    width, height = ceil(fonts.width(text, size, bold)) + 2 * margin + 1, baseline + ceil(size * 0.35)
    mask = Image.new("L", (width * fine, height * fine))
    pen, x = ImageDraw.Draw(mask), float(margin * fine)
    is_alone = len(text) == 1 and fonts.is_unjoined(text)
    for path, run in fonts.runs(text, bold):
        font = fonts.font(path, size * fine, shaped=not is_alone)
        pen.text((x, baseline * fine), run, 255, font, anchor="ls")
        x += 0 if is_alone else font.getlength(run)
    return mask.reduce((1, fine)).filter(_ONE_PIXEL_ACROSS), margin * fine, baseline


def icon(name: str, size: int) -> Image.Image:
    """Return an icon's mask."""
    fine = 4 if size < 64 else 2
    scale = size * fine / GRID
    mask = Image.new("L", (size * fine, size * fine))
    pen = ImageDraw.Draw(mask)
    for part in ICONS[name]:
        points = [(x * scale - 0.5, y * scale - 0.5) for x, y in part.points]
        if part.filled:
            pen.polygon(points, 255)
        if part.width:
            radius = max(0, part.width * scale / 2 - 0.5)
            pen.line(points, 255, round(part.width * scale))
            for x, y in points:
                pen.ellipse([round(n) for n in (x - radius, y - radius, x + radius, y + radius)], 255)
    return mask.reduce(fine)


def box(width: int, height: int, radius: int, line: float) -> Image.Image:
    """Return a rounded rectangle's mask."""
    mask = Image.new("L", (width * 4, height * 4))
    edges = (0, 0, width * 4 - 1, height * 4 - 1)
    ImageDraw.Draw(mask).rounded_rectangle(edges, radius * 4, None if line else 255, 255, round(line * 4))
    return mask.reduce(4)
