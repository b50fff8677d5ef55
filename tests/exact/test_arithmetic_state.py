"""What the rest of the process may do to floating point and to the libraries' precision."""

import ctypes
import platform
import struct
from concurrent.futures import ThreadPoolExecutor, wait

import flint
import mpmath
import numpy as np
import pytest

import refpca
from refpca.exact.moments import moments_of
from refpca.solvers.mpmath import precise_pca

X = np.array([[1, 3e-308], [3, 1e-310], [7, 5e-310], [2, 9e-310]])


@pytest.mark.skipif(
    (platform.machine(), platform.libc_ver()[0]) != ("x86_64", "glibc"), reason="sets MXCSR"
)
@pytest.mark.parametrize("work", [refpca.certify, moments_of])
@pytest.mark.parametrize(
    ("flags", "cause"),
    [(0x8000, "flushes"), (0x40, "flushes"), *((mode << 13, "nearest") for mode in (1, 2, 3))],
)
def test_nothing_is_proved_on_other_arithmetic_than_ieees_default(work, flags, cause):
    libm, state = ctypes.CDLL("libm.so.6"), ctypes.create_string_buffer(32)
    libm.fegetenv(state)
    libm.fesetenv(state.raw[:28] + struct.pack("I", struct.unpack("I", state.raw[28:])[0] | flags))
    try:
        with pytest.raises(refpca.InputError, match=cause):
            work(X)
    finally:
        libm.fesetenv(state)


@pytest.mark.parametrize("solve", [refpca.certify, precise_pca])
def test_threads_agree_while_another_resets_the_global_precision(solve):
    data = np.random.default_rng(0).standard_normal((12, 6))

    def solved(digits):
        result = solve(data, digits=digits, scale=True)
        return [*result.variances, *result.singular_values, *result.scale, *result.components.flat]

    asked = [20, 60, 200]
    alone, seen = list(map(solved, asked)), set()
    with ThreadPoolExecutor(3) as pool:
        running = [pool.submit(solved, digits) for digits in asked * 3]
        while wait(running, timeout=0.001).not_done:
            seen.add((mpmath.mp.prec, flint.ctx.prec))
            mpmath.mp.prec = flint.ctx.prec = 53
    assert [each.result() for each in running] == alone * 3
    assert seen <= {(53, 53)}
