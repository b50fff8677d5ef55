"""Homework 3: principal component analysis. Samples are in rows."""

import numpy as np  # noqa: F401


def center(X):
    """Return X with each column's mean subtracted, and those means."""
    raise NotImplementedError


def principal_axes(centered, k):
    """Return the k largest variances, and their components as the columns of a d x k matrix."""
    raise NotImplementedError


def project(X, mean, axes):
    """Return the scores of any rows X, n x k."""
    raise NotImplementedError


def reconstruct(scores, mean, axes):
    """Return the rows that these scores stand for, n x d."""
    raise NotImplementedError
