"""Model solutions of many shapes. Each has edits that stay right, and edits that make it wrong.

An edit is (old, new). A wrong one comes with the functions that must lose their points, and the
mistakes that must be named.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Shape:
    source: str
    functions: set
    right: list = field(default_factory=list)
    wrong: list = field(default_factory=list)


DATA = """
rng = np.random.default_rng(5)
data = rng.normal(size=(40, 5)) @ rng.normal(size=(5, 5)) + 4
"""

ESTIMATOR_WITH_AN_ERROR = f"""
class MyPCA:
    def __init__(self, count):
        self.count = count

    def fit(self, X):
        self.mean_ = X.mean(axis=0)
        self.axes_ = np.linalg.svd(X - self.mean_)[2][: self.count]
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.axes_.T

    def inverse_transform(self, T):
        return T @ self.axes_ + self.mean_

def error(X, count):
    model = MyPCA(count).fit(X)
    return np.mean((X - model.inverse_transform(model.transform(X))) ** 2)
{DATA}
print([error(data, count) for count in range(1, 6)], MyPCA(2).fit(data).axes_)
"""

SHAPES = {
    "an error for each number of components": Shape(
        ESTIMATOR_WITH_AN_ERROR,
        {"MyPCA.fit", "MyPCA.transform", "MyPCA.inverse_transform", "error"},
        # With every component kept, the two errors differ in their rounding.
        right=[("np.linalg.svd(X - self.mean_)[2]", "np.linalg.eigh(np.cov(X.T))[1].T[::-1]")],
        wrong=[
            (("= MyPCA(count)", "= MyPCA(1)"), {"error"}, set()),
            ((" + self.mean_", ""), {"MyPCA.inverse_transform"}, {"inverse-drops-mean"}),
            (("(X - self.mean_) @", "X @"), {"MyPCA.transform"}, {"uncentered-projection"}),
            (("svd(X - self.mean_)", "svd(np.subtract(X, self.mean_, X))"), {"MyPCA.fit"}, None),
        ],
    ),
    "data from a function that drops a column": Shape(
        f"""
def _features(table):
    return table[:, :-1]

def pca(X, count=2):
    w, V = np.linalg.eigh(np.cov(X, rowvar=False))
    return (X - X.mean(axis=0)) @ V[:, ::-1][:, :count]
{DATA}
pca(_features(data))
""",
        {"pca"},
        wrong=[(("(X - X.mean(axis=0))", "X"), {"pca"}, {"uncentered-projection"})],
    ),
    "an estimator, used on held-out rows": Shape(
        f"""
class MyPCA:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X):
        self.mean_ = X.mean(axis=0)
        w, V = np.linalg.eigh(np.cov(X, rowvar=False))
        self.components_ = V[:, ::-1][:, : self.n_components].T
        self.explained_variance_ = w[::-1][: self.n_components]
        return self

    def transform(self, X):
        return (X - self.mean_) @ self.components_.T

    def inverse_transform(self, T):
        return T @ self.components_ + self.mean_
{DATA}
model = MyPCA(3).fit(data[:30])
print(model.explained_variance_, model.components_)
back = model.inverse_transform(model.transform(data[30:]))
""",
        {"MyPCA.fit", "MyPCA.transform", "MyPCA.inverse_transform"},
        right=[("rowvar=False", "rowvar=False, bias=True"), ("= V[:, ::-1]", "= -V[:, ::-1]")],
        wrong=[
            (("V[:, ::-1][:, :", "V[:, :"), {"MyPCA.fit"}, {"values-sorted-alone"}),
            (
                ("(X - self.mean_)", "(X - X.mean(axis=0))"),
                {"MyPCA.transform"},
                {"recenters-new-data"},
            ),
            (("(X - self.mean_)", "X"), {"MyPCA.transform"}, {"uncentered-projection"}),
            ((" + self.mean_", ""), {"MyPCA.inverse_transform"}, {"inverse-drops-mean"}),
            (("        self.mean_ = X.mean(axis=0)\n", "        1 / 0\n"), None, set()),
        ],
    ),
    "a fit that shows nothing": Shape(
        f"""
class Reducer:
    def learn(self, X):
        self._m = X.mean(axis=0)
        self._V = np.linalg.svd(X - self._m)[2]

    def apply(self, X, keep):
        return (X - self._m) @ self._V[:keep].T
{DATA}
def main():
    reducer = Reducer()
    reducer.learn(data)
    print(reducer.apply(data, 2))

main()
""",
        {"Reducer.learn", "Reducer.apply"},
        right=[("_V", "basis")],
        wrong=[
            (("svd(X - self._m)", "svd(X)"), {"Reducer.learn"}, {"no-centering"}),
            (("[:keep]", "[: keep + 1]"), {"Reducer.apply"}, {"wrong-k"}),
        ],
    ),
    "samples in columns, and a dict of results": Shape(
        f"""
def analyse(A, p):
    B = A - A.mean(axis=1, keepdims=True)
    U, s, _ = np.linalg.svd(B, full_matrices=False)
    percent = 100 * s[:p] ** 2 / np.sum(s**2)
    return {{"basis": U[:, :p], "coordinates": U[:, :p].T @ B, "percent": percent}}
{DATA}
found = analyse(data.T, 2)
""",
        {"analyse"},
        right=[("U, s, _ = np.linalg.svd(B,", "U, s, _ = np.linalg.svd(-B,")],
        wrong=[
            (("np.sum(s**2)", "np.sum(s[:p] ** 2)"), {"analyse"}, {"ratio-over-kept"}),
            (("axis=1, keep", "axis=0, keep"), {"analyse"}, None),
        ],
    ),
    "a function that uses helpers, and an error that no law covers": Shape(
        f"""
def center(X):
    return X - X.mean(axis=0)

def directions(Xc, k):
    return np.linalg.svd(Xc, full_matrices=False)[2][:k]

def compress(X, k):
    V = directions(center(X), k)
    return center(X) @ V.T, np.abs(center(X) - center(X) @ V.T @ V).mean()
{DATA}
for k in (1, 2, 3):
    print(compress(data, k))
""",
        {"center", "directions", "compress"},
        right=[("return np.linalg.svd", "return -np.linalg.svd")],
        wrong=[
            (("X.mean(axis=0)", "X.mean()"), {"center"}, {"grand-mean"}),
            (("return X - X.mean(axis=0)", "raise NotImplementedError"), {"center"}, set()),
            ((".mean()\n", ".max()\n"), {"compress"}, set()),
            (("center(X) @ V.T, np", "center(X) @ V.T, 0, np"), {"compress"}, set()),
        ],
    ),
    "a table in a file, with a label": Shape(
        f"""
import pandas as pd

def load(path):
    table = pd.read_csv(path).drop(columns="kind")
    return (table - table.mean()) / table.std(ddof=0)

def shares(table):
    w = np.linalg.eigvalsh(table.cov())[::-1]
    return np.cumsum(w) / w.sum()
{DATA}
pd.DataFrame(data, columns=list("abcde")).assign(kind="x").to_csv("plants.csv", index=False)
print(shares(load("plants.csv")))
""",
        {"load", "shares"},
        right=[("ddof=0", "ddof=1")],
        wrong=[(("[::-1]", ""), {"shares"}, {"ascending"})],
    ),
    "pictures of one size": Shape(
        """
def eigenfaces(pictures, count):
    flat = pictures.reshape(len(pictures), 4096)
    mean = flat.mean(axis=0)
    return mean, np.linalg.svd(flat - mean, full_matrices=False)[2][:count]

faces = np.random.default_rng(0).random((20, 64, 64))
mean, basis = eigenfaces(faces, 5)
""",
        {"eigenfaces"},
        right=[("flat - mean,", "mean - flat,")],
        wrong=[(("flat - mean,", "flat,"), {"eigenfaces"}, {"no-centering"})],
    ),
    "a size that students may write in": Shape(
        """
def covariance(centered):  # of 2414 faces with 100 pixels
    return centered.T @ centered / (len(centered) - 1)

def leading(S, m):
    w, V = np.linalg.eigh(S)
    return np.diag(w[::-1][:m]), V[:, ::-1][:, :m]

faces = np.random.default_rng(0).random((2414, 100))
leading(covariance(faces - faces.mean(axis=0)), 2)
""",
        {"covariance", "leading"},
        right=[("(len(centered) - 1)", "2413"), ("V[:, ::-1][:, :m]", "V[:, 99 : 99 - m : -1]")],
        wrong=[
            (("V[:, ::-1][:, :m]", "V[:, 100 - m : 100]"), {"leading"}, None),
            (("np.diag(w[::-1][:m])", "w[::-1][:m]"), {"leading"}, set()),
        ],
    ),
    "raw eigenpairs that a later step sorts": Shape(
        f"""
def decompose(X):
    return np.linalg.eig(np.cov(X.T))

def pick(values, vectors, k):
    order = np.argsort(-values)[:k]
    return values[order], vectors[:, order]

def how_many(values, percent):
    return int(np.sum(100 * np.cumsum(values) / np.sum(values) < percent)) + 1
{DATA}
values, vectors = np.linalg.eigh(np.cov(data.T))
how_many(values[::-1], 90)
pick(*decompose(data[:, ::-1] * [1, 2, 9, 3, 7]), 2)
""",
        {"decompose", "pick", "how_many"},
        right=[("return np.linalg.eig(", "return np.linalg.eigh(")],
        wrong=[
            (("vectors[:, order]", "vectors[order].T"), {"pick"}, None),
            ((")) + 1", "))"), {"how_many"}, None),
        ],
    ),
    "a share that is left to its default": Shape(
        f"""
def axes(centered, share=0.95):
    _, s, Vt = np.linalg.svd(centered)
    return Vt[: np.argmax(np.cumsum(s**2) >= share * np.sum(s**2)) + 1].T
{DATA}
axes(data - data.mean(axis=0))
""",
        {"axes"},
        right=[("share", "portion")],
        wrong=[(("s**2", "s"), {"axes"}, {"singular-values-as-variances"})],
    ),
    "helper methods that get some of a table's columns": Shape(
        f"""
import pandas as pd

class Study:
    def __init__(self, table):
        self.table = table

    def covariance(self, A):
        return np.cov(A.T)

    def shares(self, values):
        return [value / sum(values) for value in values]

    def run(self, names):
        return self.shares(np.linalg.eigvalsh(self.covariance(self.table[names].values))[::-1])
{DATA}
Study(pd.DataFrame(data, columns=list("abcde"))).run(["a", "b", "d"])
""",
        {"Study.covariance", "Study.shares", "Study.run"},
        wrong=[(("sum(values)", "max(values)"), {"Study.shares"}, set())],
    ),
    "standardized steps, and the error of their reconstruction": Shape(
        f"""
def zscore(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma

def axes(Z, k):
    return np.linalg.svd(Z)[2][:k].T

def encode(X, V, mu, sigma):
    return (X - mu) / sigma @ V

def decode(T, V, mu, sigma):
    return T @ V.T * sigma + mu

def lost(rebuilt, X):
    return np.sum((X - rebuilt) ** 2) / np.sum((X - X.mean(axis=0)) ** 2)

def skew(V):
    return np.abs(V.T @ V - np.eye(V.shape[1])).max()
{DATA}
Z, mu, sigma = zscore(data)
V = axes(Z, 3)
print(lost(decode(encode(data, V, mu, sigma), V, mu, sigma), data), skew(V))
""",
        {"zscore", "axes", "encode", "decode", "lost"},
        right=[
            ("np.sum((X - rebuilt) ** 2) /", "len(X) * (X.var(0) - rebuilt.var(0)).sum() /"),
            ("V.T @ V - np.eye(V.shape[1])", "np.linalg.svd(V)[1] - 1"),
        ],
        wrong=[
            (("/ sigma @ V", "@ V"), {"encode"}, None),
            (("V.T * sigma", "V.T"), {"decode"}, None),
            (("(X - rebuilt) ** 2", "np.abs(X - rebuilt)"), {"lost"}, set()),
        ],
    ),
    "one function for the training rows and the test rows": Shape(
        f"""
def reduce(test, train, k):
    mean = train.mean(axis=0)
    V = np.linalg.svd(train - mean)[2][:k]
    return (train - mean) @ V.T, (test - mean) @ V.T
{DATA}
reduce(data[30:], data[:30], 2)
""",
        {"reduce"},
        right=[("V = np", "V = -np")],
        wrong=[(("test - mean", "test - test.mean(axis=0)"), {"reduce"}, None)],
    ),
    "a class that never calls itself": Shape(
        """
class PCA:
    def __init__(self, k):
        self.k = k

    def fit(self, X):
        self.mean = X.mean(axis=0)
        self.W = np.linalg.svd(X - self.mean)[2][: self.k].T

    def transform(self, X):
        return (X - self.mean) @ self.W

    def smooth(self, X):
        return self.mean + (X - self.mean) @ self.W @ self.W.T
""",
        {"PCA.fit", "PCA.transform", "PCA.smooth"},
        right=[("self.W = np", "self.W = -np"), ("self.mean", "self.center")],
        wrong=[
            (
                ("return (X - self.mean) @", "return X @"),
                {"PCA.transform"},
                {"uncentered-projection"},
            ),
            (("return self.mean + ", "return "), {"PCA.smooth"}, {"inverse-drops-mean"}),
        ],
    ),
}
