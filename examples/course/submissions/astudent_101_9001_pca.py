"""Homework 3: principal component analysis. Samples are in rows."""

import numpy as np


def center(X):
    """Return X with each column's mean subtracted, and those means."""
    mean = X.mean(axis=0)
    return X - mean, mean


def principal_axes(centered, k):
    """Return the k largest variances, and their components as the columns of a d x k matrix."""
    _, singular, rows = np.linalg.svd(centered, full_matrices=False)
    return singular[:k] ** 2 / len(centered), rows[:k].T


def project(X, mean, axes):
    """Return the scores of any rows X, n x k."""
    return (X - mean) @ axes


def reconstruct(scores, mean, axes):
    """Return the rows that these scores stand for, n x d."""
    return scores @ axes.T + mean
