"""Each operation on classes, as a step, against NumPy, SciPy, polars or scikit-learn."""

import inputs
import numpy as np
import polars as pl
from harness import DATA, Row, growth, job, made, steps, timed
from numpy.testing import assert_allclose
from scipy.linalg import subspace_angles
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

LEVELS = ["supergroup", "group"]
STEPS = {
    "types": "cluster.top_down, data: scaled, k: [6, 3], starts: 2",
    "elbow": "cluster.elbow, data: scaled, most: 4, starts: 1",
    "stable": "cluster.stability, data: scaled, classes: types, reruns: 2, starts: 1",
    "fit": "classes.diagnose, data: scaled, classes: types",
    "profiles": "classes.profile, data: census, classes: types",
    "portraits": "classes.portrait, profiles: profiles",
    "widths": "classes.silhouette, data: scaled, classes: types",
    "saved": "classes.model, data: scaled, classes: types",
    "whole": "model.chain, models: [scaled.model, saved]",
    "again": "model.apply, model: whole, data: census",
    "agreement": "compare.classes, a: types, b: again.classes",
    "taken": f"classes.from_table, data: again, columns: [{', '.join(LEVELS)}]",
    "aligned": "classes.align, classes: taken, to: types",
    "words": "read.table, path: $NAMES, id: class",
    "named": "classes.name, classes: aligned, names: words",
    "titles": "classes.titles, classes: named",
    "axes": "embedding.pca, data: scaled",
    "some": "table.select, data: census, columns: [$SOME]",
    "vectors": "compare.vectors, a: axes, b: some",
    "similar": "classes.similar, data: scaled",
}
LINEAR = ["types", "elbow", "stable", "fit", "portraits", "widths.areas", "agreement", "titles"]


def run_steps(path, results):
    """Runs the steps, with the last two only if they are asked for, and writes STEP.csv."""
    names = made("class_names.csv", lambda file: file.write_text("class,name\n1,Largest\n"))
    some = ", ".join(pl.read_csv(path, n_rows=0).columns[1:6])
    lines = [
        "census: {use: read.table, path: data.csv}",
        "scaled: {use: standardise.range, data: census}",
    ]
    for name, keys in STEPS.items():
        if name not in ("vectors", "similar") or name in results:
            lines.append(
                f"{name}: {{use: {keys.replace('$NAMES', 'n.csv').replace('$SOME', some)}}}"
            )
    outputs = [f"{result.split('.')[0]}.csv: {result}" for result in results]
    return steps(lines, outputs, census__path=path, words__path=names)


def kmeans(x, k, starts):
    return KMeans(k, n_init=starts, tol=0, algorithm="elkan", random_state=1).fit(x)


class Peers:
    """Each method from top_down on computes what a step does, and returns its answer."""

    def __init__(self, path, read):
        self.table, self.read = pl.read_csv(path), read
        self.values = self.table[:, 1:].to_numpy(order="c").astype(float)
        self.x = self.scale()
        self.labels = [self.numbered(read("types")[level]) for level in LEVELS]
        self.sampled = self.table[:, 0].is_in(read("widths")[:, 0].implode()).to_numpy()

    @staticmethod
    def numbered(codes):
        return np.unique(codes.to_numpy(), return_inverse=True)[1]

    def scale(self):
        return (self.values - self.values.min(0)) / np.ptp(self.values, axis=0)

    def centres(self, label):
        members = (label == np.arange(label.max() + 1)[:, None]).astype(float)
        return members @ self.x / members.sum(1, keepdims=True)

    def top_down(self):
        top = kmeans(self.x, 6, 2).labels_
        return sum(kmeans(self.x[top == c], 3, 2).inertia_ for c in range(6))

    def elbow(self):
        return [
            self.x.var(0).sum() * len(self.x),
            *(kmeans(self.x, k, 1).inertia_ for k in (2, 3, 4)),
        ]

    def diagnose(self):
        for label in self.labels:
            distance = metrics.euclidean_distances(self.x, self.centres(label))
            own = (np.arange(len(label)), label)
            to_own, distance[own] = distance[own], np.inf
        return np.c_[to_own, distance.min(1)]

    def profile(self):
        variables = self.table[:, 1:]
        means = [variables.group_by(c=pl.Series(c)).mean().sort("c").drop("c") for c in self.labels]
        return ((pl.concat(means).to_numpy() - self.values.mean(0)) / self.values.std(0)).ravel()

    def silhouette(self):
        distance = metrics.euclidean_distances(self.x[self.sampled])
        return np.transpose(
            [
                metrics.silhouette_samples(distance, label[self.sampled], metric="precomputed")
                for label in self.labels
            ]
        )

    def assign(self):
        centres = [self.centres(label) for label in self.labels][-1]
        return NearestNeighbors(n_neighbors=2).fit(centres).kneighbors(self.scale())[0]

    def compare(self, a, b):
        rows = []
        for level in LEVELS:
            one, other = (t[level].cast(str).cast(pl.Categorical).to_physical() for t in (a, b))
            table = metrics.cluster.contingency_matrix(one, other)
            kept = table[linear_sum_assignment(table, maximize=True)].sum()
            rows += [metrics.adjusted_rand_score(one, other), len(a) - kept, kept / len(a)]
        return rows

    def vectors(self, axes):
        some = self.values[:, :5]
        r = np.abs(np.corrcoef(axes.T, some.T)[: axes.shape[1], axes.shape[1] :])
        angle = subspace_angles(axes[:, :5] - axes[:, :5].mean(0), some - some.mean(0))[0]
        return r[linear_sum_assignment(r, maximize=True)].mean(), np.degrees(angle)

    def similar(self):
        return NearestNeighbors(n_neighbors=5, n_jobs=-1).fit(self.x).kneighbors()[0]


def rows(size, path, with_similar):
    more = ["profiles", "again", "axes", "vectors"] + ["similar"] * with_similar
    run = run_steps(path, LINEAR + more)

    def read(name):
        return pl.read_csv(run.out / f"{name}.csv", infer_schema_length=10_000)

    def distances(name):
        return read(name).select(pl.selectors.contains("distance"))

    peers, types, again = Peers(path, read), read("types"), read("again")
    axes, learn = read("axes")[:, 1:].to_numpy(), "scikit-learn"
    within = (read("fit")["distance"] ** 2).sum()
    # Title, steps, peer, its work, our answer. Random starts end a little apart.
    table = [
        ("Nested k-means", "types", learn, peers.top_down, within),
        ("Elbow", "elbow", learn, peers.elbow, read("elbow")["within"]),
        ("Diagnostics", "fit", learn, peers.diagnose, distances("fit")),
        (
            "Profiles, portraits",
            "profiles portraits",
            "polars",
            peers.profile,
            read("profiles")["z"],
        ),
        ("Silhouettes", "widths", learn, peers.silhouette, read("widths")[:, 1:]),
        (
            "Saving and applying a model",
            "saved whole again",
            learn,
            peers.assign,
            distances("again"),
        ),
        (
            "Comparing classes",
            "agreement",
            learn,
            lambda: peers.compare(types, again),
            read("agreement")["value"],
        ),
        (
            "Comparing vectors",
            "vectors",
            "SciPy",
            lambda: peers.vectors(axes),
            read("vectors")["value"][[0, 3]],
        ),
    ]
    if with_similar:
        table.append(("Similar areas", "similar", learn, peers.similar, distances("similar")))
    for title, names, peer, work, ours in table:
        seconds, theirs = timed(work, repeats=2)
        rtol = 0.04 if names in ("types", "elbow") else 1e-6
        assert_allclose(ours, theirs, rtol, atol=1e-6, err_msg=title)
        yield Row(f"{title}, {size} (the step)", sum(map(run.step, names.split())), peer, seconds)
    assert read("titles")[:, 1].str.contains("Largest").any()
    yield Row(f"Stability, {size} (the step)", run.step("stable"))
    recoding = sum(map(run.step, ["taken", "aligned", "named", "titles"]))
    yield Row(f"Taking, aligning and naming classes, {size} (the steps)", recoding)


def camden():
    """749 areas x 300 raw counts, which nothing was tuned to."""

    def write(path):
        table = pl.read_csv(
            DATA / "camden-2011" / "oa11_all_tables.csv.gz", infer_schema_length=None
        )
        counts = [c for c in table[:, 1:] if c.dtype.is_integer() and c.n_unique() > 20]
        pl.DataFrame([table[:, 0], *(c for c in counts if not c.has_nulls())][:301]).write_csv(path)

    return made("camden_300.csv", write)


def noise():
    """30,000 points x 8, with no structure to prune."""

    def write(path):
        x = pl.DataFrame(np.random.default_rng(1).random((30_000, 8)).round(6))
        x.select(pl.format("a{}", pl.int_range(pl.len())).alias("id"), pl.all()).write_csv(path)

    return made("uniform_30000_8.csv", write)


@job("classes/small")
def small():
    yield from rows("Camden, 749 x 300", camden(), True)
    yield from rows("noise, 30,000 x 8", noise(), True)


@job("classes/national")
def national():
    yield from rows("188,880 x 60", inputs.national_60(), False)


@job("growth/classes")
def grown():
    usual, tenfold = (
        run_steps(path, LINEAR) for path in (inputs.national_60(), inputs.tenfold_60())
    )
    yield growth("k-means, its diagnostics and its model, 1,888,800 x 60", usual, tenfold)
