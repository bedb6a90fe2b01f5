"""The learning curve, as a table and as a picture."""

from pathlib import Path

COLUMNS = ("games", "mean", "sd", "error", "foxes", "yellow", "turquoise", "blue", "brown", "pink")
_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 600, 35, 260


def write(folder: Path, curve: list[list[float]]) -> None:
    """Write curve.csv and curve.svg."""
    rows = [",".join([f"{row[0]:.0f}", *(f"{number:.2f}" for number in row[1:])]) for row in curve]
    (folder / "curve.csv").write_text("\n".join([",".join(COLUMNS), *rows, ""]))
    (folder / "curve.svg").write_text(_picture([(row[0], row[1]) for row in curve]))


def _picture(points: list[tuple[float, float]]) -> str:
    games = points[-1][0]
    low = int(min(mean for _, mean in points)) // 50 * 50
    high = int(max(mean for _, mean in points)) // 50 * 50 + 50

    def x(played: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * played / games)

    def y(mean: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (mean - low) / (high - low))

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 300" style="font: 12px sans-serif">',
        '<rect width="640" height="300" fill="white"/>',
        f'<text x="{_LEFT}" y="20">Mean solo score while exploring, by games played</text>',
    ]
    for mean in range(low, high + 1, 50):
        parts.append(f'<path d="M{_LEFT} {y(mean)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{y(mean) + 4}" text-anchor="end">{mean}</text>')
    for played in (games * quarter / 4 for quarter in range(5)):
        parts.append(f'<text x="{x(played)}" y="{_BOTTOM + 22}" text-anchor="middle">{played:,.0f}</text>')
    line = " ".join(f"{x(played)},{y(mean)}" for played, mean in points)
    parts.append(f'<polyline points="{line}" fill="none" stroke="#c2410c" stroke-width="2"/>')
    return "\n".join([*parts, "</svg>", ""])
