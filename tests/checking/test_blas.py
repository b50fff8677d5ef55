import pytest

from refpca.checking import blas

BUILT = {"blas": {"name": "blas", "version": "3.9.0"}}


def library(name, version, path, api="blas"):
    return {"user_api": api, "internal_api": name, "version": version, "filepath": path}


@pytest.mark.parametrize(
    ("loaded", "named"),
    [
        (
            [
                library("openmp", None, "/env/lib/libomp.so", api="openmp"),
                library("mkl", "2026.1", "/env/lib/libmkl_rt.so"),
            ],
            "mkl 2026.1",
        ),
        (
            [
                library("openblas", "0.3.1", "/site/scipy.libs/libopenblas.so"),
                library("openblas", "0.3.2", "/site/numpy.libs/libopenblas.so"),
            ],
            "openblas 0.3.2",
        ),
        ([library("openblas", "0.3.1", "/site/scipy/.dylibs/lib.dylib")], "built for blas 3.9.0"),
    ],
)
def test_the_blas_named_is_the_one_that_numpy_has_loaded(loaded, named):
    assert blas.blas_in_use(loaded, BUILT) == named
