#!/usr/bin/env python3
"""Draws docs/graphics-speed.svg from the benchmark's output.

cargo cpc bench graphics --json | benches/graphics/chart.py > docs/graphics-speed.svg
"""

import json
import sys
from typing import Any

LABELS: int = 250
BARS: int = 400
TOP: int = 56
PITCH: int = 30
GREY: str = "#b8bcc4"
BLUE: str = "#1f5fd0"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def bar(x: float, y: float, length: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{length:.0f}" height="10" fill="{colour}"/>'


def chart(results: list[dict[str, Any]]) -> str:
    """The baseline's jobs of 4 bytes by 16 lines, and the characters and tiles, which are of that order."""
    sizes = {(4, 16), (4, 8)}
    jobs = [row for row in results if "target_nops" in row]
    rows = [row for row in jobs if (row.get("width_bytes"), row.get("height")) in sizes]
    scale = BARS / max(row["baseline_nops"] for row in rows)
    width, height = LABELS + BARS + 110, TOP + PITCH * len(rows) + 8
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        text(16, 24, "NOPs from call to return in mode 0, for bytes x lines; shorter is faster"),
        bar(LABELS, 34, 10, GREY),
        text(LABELS + 16, 43, "CPCtelera, size given at run time"),
        bar(LABELS + 230, 34, 10, BLUE),
        text(LABELS + 246, 43, "Rustrad, size known at build time"),
    ]
    for index, row in enumerate(rows):
        y = TOP + PITCH * index
        theirs, ours = row["baseline_nops"], row["nops"]
        name = f"{row['job']} {row['width_bytes']}x{row['height']}"
        parts += [
            text(LABELS - 10, y + 16, name, "end"),
            bar(LABELS, y, theirs * scale, GREY),
            text(LABELS + theirs * scale + 6, y + 9, f"{theirs:,}"),
            bar(LABELS, y + 12, ours * scale, BLUE),
            text(LABELS + ours * scale + 6, y + 22, f"{ours:,} ({theirs / ours:.1f}x)"),
        ]
    return "\n".join([*parts, "</svg>"])


if __name__ == "__main__":
    print(chart(json.load(sys.stdin)["results"]))
