"""Each program marks its faulty lines with `# !`, and the lines that the fix must add follow it."""

import pytest

PROGRAMS = {
    "the mean is kept in fit for transform": (
        """
        class Model:
            def __init__(self, k):
                self.k = k
            def fit_transform(self, X):
                self.fit(X)
                return self.transform(X)
            def fit(self, X):
                X = X - X.mean(axis=0)
                self.W = np.linalg.svd(X)[2][: self.k].T
            def transform(self, X):
                return X @ self.W  # !
        """,
        ["self.mean_ = X.mean(axis=0)", "return (X - self.mean_) @ self.W  # !"],
    ),
    "a class that never centers": (
        """
        class Model:
            def __init__(self, k):
                self.k = k
            def fit(self, X):
                w, V = np.linalg.eigh(X.T @ X / len(X))  # !
                self.W = V[:, ::-1][:, : self.k]
            def transform(self, X):
                return X @ self.W  # !
        """,
        None,
    ),
    "new rows that are standardized by themselves": (
        """
        def standardize(A):
            return (A - A.mean(axis=0)) / A.std(axis=0)
        class Model:
            def __init__(self, k):
                self.k = k
            def fit(self, X):
                self.W = np.linalg.svd(standardize(X))[2][: self.k].T
            def transform(self, X):
                return standardize(X) @ self.W  # !
        """,
        None,
    ),
    "a second fit, on rows that were centered by themselves": (
        """
        class Model:
            def __init__(self, k):
                self.k = k
            def fit(self, X):
                mu = X.mean(axis=0)
                self.W = np.linalg.svd(X - mu)[2][: self.k].T
            def transform(self, X):
                X = X - X.mean(axis=0)  # !
                self.fit(X)  # !
                return X @ self.W
        """,
        ["self.mean_ = mu", "X = X - self.mean_  # !"],
    ),
    "three slips in one function": (
        """
        def pca(X, k):
            values, vectors = np.linalg.eig(np.cov(X.T))  # !
            top = vectors[:k]  # !
            return X @ top.T, top  # !
        """,
        None,
    ),
    "rows of an ascending order": (
        """
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            values, vectors = np.linalg.eig(np.cov(Xc.T))
            order = np.argsort(values)  # !
            top = [vectors[i] for i in order[:k]]  # !
            return Xc @ np.array(top).T
        """,
        ["order = np.argsort(values)[::-1]  # !", "top = [vectors[:, i] for i in order[:k]]  # !"],
    ),
    "a solver's result that is not unpacked": (
        """
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            W = np.linalg.eig(np.cov(Xc.T))[1][:, :k]  # !
            return Xc @ W
        """,
        None,
    ),
    "a script whose data is spelt out twice": (
        """
        iris = np.load("iris.npz")
        values, vectors = np.linalg.eig(np.cov(iris["data"].T))
        pairs = [(abs(values[i]), vectors[:, i]) for i in range(len(values))]
        pairs.sort(key=lambda pair: pair[0], reverse=True)
        W = np.hstack((pairs[0][1].reshape(4, 1), pairs[1][1].reshape(4, 1)))
        projected = iris["data"].dot(W)  # !
        """,
        ['projected = (iris["data"] - iris["data"].mean(axis=0)).dot(W)  # !'],
    ),
    "a DataFrame": (
        """
        import pandas as pd
        def pca(frame, k):
            values, vectors = np.linalg.eig(frame.cov())  # !
            W = vectors[:, :k]
            return frame.values @ W, values[:k] / values.sum()  # !
        """,
        None,
    ),
    "a loop that writes into the data": (
        """
        def pca(X, k):
            n, d = X.shape
            for j in range(d):
                X[:, j] -= X[:, j].mean()  # !
            return X @ np.linalg.svd(X)[2][:k].T
        """,
        ["X = X.astype(float)"],
    ),
    "a projection and a reconstruction that both lack the mean": (
        """
        def pca(X, k):
            mean = X.mean(axis=0)
            W = np.linalg.svd(X - mean)[2][:k].T
            scores = X @ W  # !
            rebuilt = scores @ W.T  # !
            return scores, rebuilt
        """,
        ["scores = (X - mean) @ W  # !", "rebuilt = scores @ W.T + mean  # !"],
    ),
    "one mean and one deviation for all features": (
        """
        def pca(X, k):
            Z = (X - np.mean(X)) / np.std(X, axis=0)  # !
            U, s, Vt = np.linalg.svd(Z)
            return Z @ Vt[:, :k]  # !
        """,
        None,
    ),
    "an order that is found and not used": (
        """
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            values, vectors = np.linalg.eig(np.cov(Xc.T))
            order = np.argsort(-values)
            W = vectors[:, :k]  # !
            return Xc @ W, W
        """,
        ["W = vectors[:, order[:k]]  # !"],
    ),
    "a step that returns what the solver gives": (
        """
        def eigenpairs(C):
            return np.linalg.eig(C)  # !
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            pairs = eigenpairs(np.cov(Xc.T))
            return Xc @ pairs[1][:, :k]
        """,
        None,
    ),
    "a result that is put in the wrong variable": (
        """
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            C, found = np.cov(Xc.T), []
            for _ in range(k):
                values, vectors = np.linalg.eigh(C)
                found.append(vectors[:, -1])
                rest = C - values[-1] * np.outer(found[-1], found[-1])  # !
            return Xc @ np.array(found).T
        """,
        ["C = C - values[-1] * np.outer(found[-1], found[-1])  # !"],
    ),
    "scaled data that is not centered": (
        """
        def pca(X, k):
            Z = X / X.std(axis=0)  # !
            values, vectors = np.linalg.eigh(np.cov(Z.T))
            return Z @ vectors[:, ::-1][:, :k]
        """,
        None,
    ),
    "rows that are sorted, where a second sort would hide it": (
        """
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            values, vectors = np.linalg.eig(np.cov(Xc.T))
            order = np.argsort(-values)
            vectors = vectors[order]  # !
            return Xc @ vectors[:, :k], values[:k]  # !
        """,
        ["vectors = vectors[:, order]  # !", "return Xc @ vectors[:, :k], values[order[:k]]  # !"],
    ),
    "a slip that a print has too": (
        """
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            values, vectors = np.linalg.eigh(np.cov(Xc.T))
            print(vectors[-1])
            top = [vectors[-1 - i] for i in range(k)]  # !
            return Xc @ np.array(top).T
        """,
        ["top = [vectors[:, -1 - i] for i in range(k)]  # !"],
    ),
    "rows that are then transposed": (
        """
        def pca(X, k):
            values, vectors = np.linalg.eig(np.cov(X.T))
            return np.array(vectors[np.argsort(-values)[:k]]).T  # !
        """,
        ["return np.array(vectors[:, np.argsort(-values)[:k]])  # !"],
    ),
    "a script that indexes the solver's pair": (
        """
        X = np.loadtxt("data.txt")
        pair = np.linalg.eig(np.cov(X.T))  # !
        W = pair[1][:, :2]
        scores = (X - X.mean(axis=0)) @ W
        """,
        ["order = pair[0].argsort()[::-1]", "pair = pair[0][order], pair[1][:, order]"],
    ),
    "one mean taken off in place, and another for the model": (
        """
        class Model:
            def __init__(self, k):
                self.k = k
            def fit(self, X):
                X -= np.mean(X)  # !
                self.mu = np.mean(X)  # !
                self.W = np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, : self.k]
            def transform(self, X):
                return (X - self.mu) @ self.W
        """,
        ["self.mu = np.mean(X, axis=0)  # !"],
    ),
    "a covariance that is divided by the deviations along one axis": (
        """
        def pca(X, k):
            C = np.cov(X.T)
            C = C / X.std(axis=0)  # !
            values, vectors = np.linalg.eig(C)
            W = vectors[:, np.argsort(-values)[:k]]
            return (X - X.mean(axis=0)) @ W, W
        """,
        [],
    ),
    "an inner product for an outer one": (
        """
        def pca(X, k):
            Xc = X - X.mean(axis=0)
            C = np.zeros((X.shape[1], X.shape[1]))
            for x in Xc:
                C += np.dot(x, x.T)  # !
            W = np.linalg.eigh(C)[1][:, ::-1][:, :k]
            return Xc @ W, W
        """,
        ["C += np.outer(x, x)  # !"],
    ),
    "rows of the unsorted vectors, though the sorted ones are there": (
        """
        def pca(X, k):
            values, vectors = np.linalg.eig(np.cov(X.T))
            ranked = vectors[:, values.argsort()[::-1]]
            top = vectors[:k, :]  # !
            return (X - X.mean(axis=0)) @ top.T, top
        """,
        None,
    ),
    "a sum for the mean, which centering the data first would hide": (
        """
        def pca(data, k):
            X = data
            mean = np.sum(X, axis=0)  # !
            values, vectors = np.linalg.eigh((X - mean).T @ (X - mean))
            return (X - mean) @ vectors[:, ::-1][:, :k]
        """,
        ["mean = np.mean(X, axis=0)  # !"],
    ),
    "three slips that each hide the next": (
        """
        def pca(X, k):
            values, vectors = np.linalg.eig(np.cov(X.T))  # !
            return values, vectors, X @ vectors.T  # !
        """,
        None,
    ),
}


# Those with no lines to compare mostly combine edits that the others show one by one.
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.slow if added is None else ())
        for name, (_, added) in PROGRAMS.items()
    ],
)
def test_the_fix_is_at_the_faulty_lines(mend, name):
    source, added = PROGRAMS[name]
    result = mend(source)
    faulty = [number for number, line in enumerate(source.split("\n"), 1) if "# !" in line]
    assert result.fix
    assert [place.line for place in result.fix.places] == faulty, result.fix.diff
    places = [mistake.place for mistake in result.mistakes if mistake.counts]
    assert {place.line for place in places if place} <= set(faulty)
    assert all(places) or name.startswith("one mean taken off")  # two lines make one mistake
    lines = [line for passage in result.fix.passages for line in passage.lines]
    assert added in (None, [line.text.strip() for line in lines if line.mark == "+"])
