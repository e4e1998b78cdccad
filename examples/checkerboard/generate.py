"""Writes a 16 x 16 board in four patterns, and its cells as squares at sea at 0 N, 0 E."""

import json
from pathlib import Path

HERE = Path(__file__).parent
SIDE, SQUARES, BLOCKS = 16, [1, 2, 4, 8], [2, 4, 8]
DEGREES = 1 / 1024


def is_black(row: int, column: int, square: int) -> bool:
    stray = square > 1 and (row, column) == (square, 0)
    return stray or (row // square + column // square) % 2 == 0


def outline(row: int, column: int) -> dict:
    corners = [(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]
    ring = [[(column + east) * DEGREES, (SIDE - row - south) * DEGREES] for east, south in corners]
    return {"type": "Polygon", "coordinates": [[[round(c, 6) for c in point] for point in ring]]}


header = ["cell", *(f"{colour}_{s}" for s in SQUARES for colour in ("black", "white"))]
lines, features = [header + [f"{b}x{b}" for b in BLOCKS]], []
for row in range(SIDE):
    for column in range(SIDE):
        cell = f"r{row:02}c{column:02}"
        counts = [
            int(is_black(row, column, s) == black) for s in SQUARES for black in (True, False)
        ]
        lines.append([cell, *counts, *(f"b{b}-{row // b}-{column // b}" for b in BLOCKS)])
        feature = {
            "type": "Feature",
            "properties": {"cell": cell},
            "geometry": outline(row, column),
        }
        features.append(json.dumps(feature, separators=(",", ":")))

(HERE / "cells.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
(HERE / "cells.geojson").write_text(
    '{"type":"FeatureCollection","features":[\n' + ",\n".join(features) + "\n]}\n"
)
