"""Learning curves as inline SVG: a mean, and a band of one standard deviation."""

from html import escape
from statistics import mean, pstdev

WIDTH, HEIGHT = 340, 190
LEFT, RIGHT, TOP, BOTTOM = 38, 10, 8, 34

# One accuracy, from 0 to 1, for each epoch of a run.
Curve = list[float]


def chart(caption: str, series: dict[str, list[Curve]]) -> str:
    """Each key of `series` is a CSS class, which gives its curves their colour."""
    epochs = len(next(iter(series.values()))[0])

    def x(epoch: int) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * (epoch - 1) / max(1, epochs - 1), 1)

    def y(share: float) -> float:
        return round(TOP + (HEIGHT - TOP - BOTTOM) * (1 - min(1, max(0, share))), 1)

    def points(shares: list[float]) -> list[str]:
        return [f"{x(epoch)},{y(share)}" for epoch, share in enumerate(shares, 1)]

    parts = []
    for tick in range(0, 101, 25):
        at = y(tick / 100)
        parts.append(f'<path class="grid" d="M{LEFT} {at}H{WIDTH - RIGHT}"/>')
        parts.append(f'<text x="{LEFT - 5}" y="{at + 4}" text-anchor="end">{tick}%</text>')
    for epoch in [1, *range(5, epochs + 1, 5)]:
        parts.append(f'<text x="{x(epoch)}" y="{y(0) + 15}">{epoch}</text>')
    parts.append(f'<text x="{(LEFT + WIDTH - RIGHT) / 2}" y="{HEIGHT - 5}">epoch</text>')
    for name, curves in series.items():
        spread = [(mean(shares), pstdev(shares)) for shares in zip(*curves, strict=True)]
        upper = points([middle + reach for middle, reach in spread])
        lower = points([middle - reach for middle, reach in spread])
        line = points([middle for middle, _ in spread])
        parts.append(f'<polygon class="{name}" points="{" ".join(upper + lower[::-1])}"/>')
        parts.append(f'<polyline class="{name}" points="{" ".join(line)}"/>')
    return (
        f"<figure><figcaption>{escape(caption)}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(caption)}">'
        f"{''.join(parts)}</svg></figure>\n"
    )
