#!/usr/bin/env python3
"""Draws book/src/images/performance.svg from the first table of book/src/performance.md."""

import itertools
import math
import pathlib

BOOK = pathlib.Path(__file__).resolve().parents[2] / "book/src"
PEERS = ["bevy_ecs", "hecs", "shipyard", "sparsey", "gecs", "evenio"]
# The bars start at `ZERO`, and a doubling of speed is `OCTAVE` pixels.
WIDTH, ZERO, OCTAVE, ROW, TOP = 700, 440, 80, 24, 50

lines = (BOOK / "performance.md").read_text().splitlines()
table = itertools.takewhile(
    lambda line: line.startswith("|"), itertools.dropwhile(lambda line: not line.startswith("|"), lines)
)
header, _, *rows = ([cell.strip(" *") for cell in line.strip("|").split("|")] for line in table)

height = TOP + ROW * len(rows) + 10
shapes = [
    f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
    '<text x="12" y="20" font-weight="bold">The speed of ecs-core against the fastest peer in each row</text>',
]
for power, label in [(-3, "8x slower"), (-2, "4x"), (-1, "2x"), (0, "level"), (1, "2x"), (2, "4x faster")]:
    x = ZERO + power * OCTAVE
    shapes.append(f'<path d="M{x} {TOP - 4}V{height - 6}" stroke="{"#ddd" if power else "#555"}"/>')
    shapes.append(f'<text x="{x}" y="{TOP - 9}" text-anchor="middle" fill="#666">{label}</text>')
for place, row in enumerate(rows):
    cells = dict(zip(header, row))
    best, peer = min((float(cells[peer]), peer) for peer in PEERS if cells[peer])
    speed = best / float(cells["ecs-core"])
    y, length = TOP + ROW * place, math.log2(speed) * OCTAVE
    shapes.append(f'<text x="12" y="{y + 14}">{row[0]}</text>')
    shapes.append(
        f'<rect x="{ZERO + min(length, 0):.0f}" y="{y + 2}" width="{abs(length):.0f}" height="{ROW - 8}" '
        f'fill="{"#2b7bba" if speed >= 1 else "#d9782d"}"/>'
    )
    x, anchor = (ZERO - 6, "end") if speed >= 1 else (ZERO + 6, "start")
    words = f"{speed:.1f}x faster" if speed >= 1 else f"{1 / speed:.1f}x slower"
    shapes.append(f'<text x="{x}" y="{y + 14}" text-anchor="{anchor}">{words} than {peer}</text>')

(BOOK / "images/performance.svg").write_text(
    f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" '
    'font-family="sans-serif" font-size="12">\n' + "\n".join(shapes) + "\n</svg>\n"
)
