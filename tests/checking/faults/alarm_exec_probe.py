"""A right command that clearly refuses k above 2, as a solver with a fixed count may."""

import json
import sys

import numpy as np

k = int(sys.argv[-1])
X = np.loadtxt(sys.stdin, delimiter=",", ndmin=2)
if k > 2:
    print(json.dumps({"refused": "at most two components"}))
else:
    _, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    print(
        json.dumps(
            {"components": Vt[:k].tolist(), "variances": (s[:k] ** 2 / (len(X) - 1)).tolist()}
        )
    )
