"""Made-up counts in unbalanced hierarchies, shared by the tests and by tests/oracles."""

from math import exp
from random import Random

# name: (seed, most children of a place at each level from the top, spread of each level's logits)
CASES = {
    "unbalanced": (1, [9, 12, 8, 9], [0.8, 0.5, 0.6, 0.3]),
    "zero_in_the_middle": (6, [8, 7, 10], [0.9, 0.0, 0.6]),
    "one_level": (5, [30, 25], [0.4, 0.5]),
    "deep": (8, [5, 4, 4, 4, 3, 4], [0.7, 0.5, 0.5, 0.4, 0.4, 0.3]),
}


def levels(name):
    """The level columns, from fine to coarse."""
    return [f"L{level}" for level in range(1, len(CASES[name][1]))]


def hierarchy(name):
    """CSV text: groups y, x and z, their total, and the levels. Some areas are empty."""
    seed, most, spread = CASES[name]
    uniform = Random(seed).random  # the one stream that every Python keeps the same
    places = [([], 0.0)]
    for depth, (limit, sd) in enumerate(zip(most, spread, strict=True)):
        places = [
            ([*path, child], logit + sd * (sum(uniform() for _ in range(12)) - 6))
            for path, logit in places
            for child in range(1 + int(limit * uniform()) if depth else limit)
        ]
    lines = [",".join(["area", "y", "x", "z", "total", *levels(name)])]
    for area, (path, logit) in enumerate(places):
        size = 0 if area % 41 == 7 else 80 + 220 * uniform()
        weights = [exp(logit - 1.5), 1, 0.3 * exp(-logit)]
        counts = [int(size * weight / sum(weights) + uniform()) for weight in weights]
        labels = ["p" + "_".join(map(str, path[:end])) for end in range(len(path) - 1, 0, -1)]
        lines.append(",".join(map(str, [f"a{area}", *counts, sum(counts), *labels])))
    return "\n".join(lines) + "\n"
