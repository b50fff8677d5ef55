"""Homework 3: principal component analysis. Samples are in rows."""

import numpy as np


def center(X):
    """Return X with each column's mean subtracted, and those means."""
    mean = X.mean(axis=0)
    return X - mean, mean


def principal_axes(centered, k):
    """Return the k largest variances, and their components as the columns of a d x k matrix."""
    values, vectors = np.linalg.eigh(centered.T @ centered / (len(centered) - 1))
    return values[::-1][:k], vectors[:, ::-1][:, :k]


def project(X, mean, axes):
    """Return the scores of any rows X, n x k."""
    return (X - mean) @ axes


def reconstruct(scores, mean, axes):
    """Return the rows that these scores stand for, n x d."""
    return scores @ axes.T + mean


if __name__ == "__main__":
    data = np.random.default_rng(0).normal(size=(50, 4)) * [5, 3, 2, 1] + 10
    centered, mean = center(data)
    variances, axes = principal_axes(centered, 2)
    print(variances, reconstruct(project(data, mean, axes), mean, axes)[0])
