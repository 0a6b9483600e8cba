"""Query time against corpus size, on two logarithmic axes, as SVG."""

from __future__ import annotations

from math import ceil, floor, log10

_COLOURS = ("#0b5cad", "#d1600a", "#b08a00", "#2b8a5e", "#8a56c2", "#6b7280", "#b3355c")
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 560, 40, 350


def draw(lines: dict[str, list[tuple[int, float]]]) -> str:
    sizes = sorted({size for points in lines.values() for size, _ in points})
    times = [time for points in lines.values() for _, time in points]
    low, high = floor(log10(min(times))), floor(log10(max(times))) + 1

    def x(size: int) -> int:
        share = log10(size / sizes[0]) / (log10(sizes[-1] / sizes[0]) or 1)
        return ceil(_LEFT + share * (_RIGHT - _LEFT))

    def y(time: float) -> int:
        return ceil(_BOTTOM - (log10(time) - low) / (high - low) * (_BOTTOM - _TOP))

    def text(left: int, top: int, words: str, anchor: str, colour: str = "#333") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 400" font-family="sans-serif"'
        ' font-size="13"><rect width="680" height="400" fill="#fff"/>',
        text(_LEFT, 22, "Time of one warm query (lower is better)", "start"),
        text((_LEFT + _RIGHT) // 2, 392, "paragraphs", "middle"),
        *[text(x(size), _BOTTOM + 20, f"{size:,}", "middle") for size in sizes],
    ]
    for time in (10**power for power in range(low, high + 1)):
        label = f"{time} µs" if time < 1000 else f"{time // 1000:,} ms"
        parts.append(f'<path d="M{_LEFT} {y(time)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(text(_LEFT - 8, y(time) + 4, label, "end"))
    label_at = 0
    for name, colour in sorted(zip(lines, _COLOURS), key=lambda pair: -lines[pair[0]][-1][1]):
        points = " ".join(f"{x(size)},{y(time)}" for size, time in lines[name])
        style = f'fill="none" stroke="{colour}" stroke-width="{4 if name == "purebm25" else 2}"'
        label_at = max(label_at + 15, y(lines[name][-1][1]) + 4)  # labels must not overlap
        parts += [
            f'<polyline points="{points}" {style}/>',
            text(_RIGHT + 8, label_at, name, "start", colour),
        ]
    return "\n".join([*parts, "</svg>\n"])
