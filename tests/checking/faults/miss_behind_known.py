"""Both have scikit-learn#13898, and `after` also forgets the whitening in inverse_transform."""

from sklearn.decomposition import PCA


class Forgetful(PCA):
    def inverse_transform(self, X):
        return X @ self.components_ + self.mean_


before, after = PCA(svd_solver="full"), Forgetful(svd_solver="full")
