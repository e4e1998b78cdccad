"""Writes the made-up city in this folder. No place, person or figure in it is real."""

import csv
import json
import math
import random
from collections import Counter
from pathlib import Path

Point = tuple[float, float]

SIDE = 32  # areas across the city
CAMPUSES = [((-0.25, 0.3), 0.22), ((0.55, -0.35), 0.14)]  # centre and radius
ESTATES = [((0.45, 0.4), 0.22), ((-0.2, -0.55), 0.26), ((-0.7, 0.05), 0.13)]
NEW_CAMPUS = ((0.2, 0.0), 0.12)  # opens between the two censuses
METRES = 6000  # from the centre to the edge
METRES_PER_DEGREE = 111_320  # the city lies at sea, where the equator meets the prime meridian

# Each table's total, and for each category its share's base and its pull (in log odds)
# towards students and towards deprivation.
TABLES = {
    "residents": [
        {"age_0_15": (18, -1.6, 0.5), "age_16_24": (10, 2.4, 0.1), "age_25_44": (27, -0.2, 0),
         "age_45_64": (26, -1.3, -0.2), "age_65_plus": (19, -1.6, -0.5)},
        {"employed": (52, -0.8, -0.5), "unemployed": (3, -0.3, 1.5), "students": (5, 3, 0),
         "retired": (20, -1.6, -0.4), "not_working": (20, -1, 0.7)},
        {"degree": (38, 0.2, -1.4), "school_exams": (47, 0.5, 0), "no_exams": (15, -1.3, 1.1)},
        {"good_health": (85, 0.7, -0.4), "fair_health": (11, 0, 0.3), "bad_health": (4, -0.4, 1)},
        {"born_here": (88, 0, 0), "born_abroad": (12, 1.2, 0.5)},
    ],
    "households": [
        {"owned": (72, -1.6, -1.2), "social_rented": (9, -0.4, 2.2), "private_rented": (19, 1.7, 0)},
        {"no_car": (15, 1.4, 1.3), "one_car": (43, 0, 0.1), "more_cars": (42, -0.8, -1.1)},
        {"alone": (28, 0.1, 0.3), "couple": (58, -0.9, -0.5), "lone_parent": (9, -0.9, 1.1),
         "shared_house": (5, 2.3, 0)},
    ],
}  # fmt: skip


def strength(point: Point, patches: list[tuple[Point, float]]) -> float:
    return max(math.exp(-((math.dist(point, at) / radius) ** 2)) for at, radius in patches)


def corner(column: int, row: int) -> Point:
    """A jittered grid that is finer towards the centre, as real areas are."""
    jitter = random.Random(column * 1000 + row)
    x, y = (2 * (n + jitter.uniform(-0.28, 0.28)) / SIDE - 1 for n in (column, row))
    stretch = 0.65 + 0.35 * math.hypot(x, y)
    return x * stretch, y * stretch


def count_people(rng: random.Random, students: float, deprivation: float) -> dict[str, int]:
    residents = round(rng.gauss(310, 14))
    counts = {"residents": residents, "households": round(residents / rng.gauss(2.4, 0.08))}
    for total, tables in TABLES.items():
        for table in tables:
            odds = [b * math.exp(s * students + d * deprivation) for b, s, d in table.values()]
            drawn = Counter(rng.choices(list(table), odds, k=counts[total]))
            counts |= {name: drawn[name] for name in table}
    return counts


def write_csv(name: str, rows: list[dict]) -> None:
    with open(Path(__file__).with_name(name), "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    rng, later_rng = random.Random(1), random.Random(2)
    census, later, areas, features = [], [], [], []
    for row in range(SIDE):
        for column in range(SIDE):
            if math.hypot(column + 0.5 - SIDE / 2, row + 0.5 - SIDE / 2) > SIDE / 2:
                continue
            ring = [
                corner(column + i, row + j) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))
            ]
            x, y = (sum(point[axis] for point in ring[:4]) / 4 for axis in (0, 1))
            area = f"M{len(census) + 1:04}"
            students, deprivation = strength((x, y), CAMPUSES), strength((x, y), ESTATES)
            census.append({"area": area} | count_people(rng, students, deprivation))
            later_students = strength((x, y), [*CAMPUSES, NEW_CAMPUS])
            later.append({"area": area} | count_people(later_rng, later_students, deprivation))
            areas.append({
                "area": area,
                "ward": f"W{8 * row // SIDE + 1}{8 * column // SIDE + 1}",
                "district": ("South", "North")[2 * row // SIDE] + ("west", "east")[2 * column // SIDE],
                "x": round(x * METRES),
                "y": round(y * METRES),
                "planted_students": round(students, 3),
                "planted_deprivation": round(deprivation, 3),
            })  # fmt: skip
            degrees = [[round(c * METRES / METRES_PER_DEGREE, 5) for c in point] for point in ring]
            geometry = {"type": "Polygon", "coordinates": [degrees]}
            features.append({"type": "Feature", "properties": {"area": area}, "geometry": geometry})

    write_csv("census.csv", census)
    write_csv("census-later.csv", later)
    write_csv("areas.csv", areas)
    shares = [(name, total) for total, tables in TABLES.items() for t in tables for name in t]
    write_csv("denominators.csv", [{"variable": v, "denominator": d} for v, d in shares])
    lines = ",\n".join(json.dumps(feature, separators=(",", ":")) for feature in features)
    Path(__file__).with_name("boundaries.geojson").write_text(
        f'{{"type":"FeatureCollection","name":"made-up city","features":[\n{lines}\n]}}\n'
    )


if __name__ == "__main__":
    main()
