"""Eigenpairs to any precision, each step at just the bits it can use. Nothing is trusted."""

from collections.abc import Callable

import numpy as np

from refpca.exact import newton
from refpca.exact.fixed import PIECE_BITS
from refpca.exact.problem import Problem
from refpca.exact.rough import FLOAT_BITS, Rough, nearly

# A step falls this far short of doubling the right bits.
_LOSS = 4
# float64's vectors usually have this many right bits, even where the gaps promise fewer.
_USUAL_BITS = FLOAT_BITS - 8
# Beyond this many steps that each add float64's bits, doubling them is the cheaper.
_CHORD_STEPS = 2
# Such a step must add at least this many bits to be worth taking.
_LEAST_GAIN = 24


class Refinement:
    """Values (1, m) and vectors (m, m) of `problem.square`, starting from float64's."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        matrix = problem.square.entries(64)
        self.estimates, self._basis = np.linalg.eigh(matrix.floats())
        self.values = nearly(self.estimates[None], type(matrix))
        self.vectors = nearly(self._basis, type(matrix))
        #: The bits of the last step.
        self.bits = 0
        self._norm = max(int(np.frexp(self.estimates[-1])[1]), 0)
        gap = np.diff(self.estimates).min(initial=1.0)
        self._gap = int(np.frexp(gap)[1]) if gap > 2.0**-30 else 0
        self._unseen = self._norm - FLOAT_BITS
        self._right = FLOAT_BITS + self._gap - self._norm

    def reach(self, goal: int, rank: int, report: Callable[[float], object]) -> None:
        """Step until the vectors, and the first `rank` values, seem to have `goal` right bits."""
        depth = self._depth(rank)
        if self._gap and self._right >= _LEAST_GAIN and not self.bits:
            self._start(goal // 2 + _LOSS, depth)
        for _ in range(goal + 8 * self.vectors.shape[0]):
            aim = goal
            while aim // 2 + _LOSS > max(self._right, _USUAL_BITS):
                aim = aim // 2 + _LOSS
            bits = max(self.bits, aim + depth + self._norm)
            self.bits = bits = bits + -bits % PIECE_BITS
            noise = self._norm + self.vectors.shape[0].bit_length() // 2 + 4 - bits
            matrix = self._problem.square.entries(bits)
            step = newton.step(matrix, self.values, self.vectors, bits, noise)
            self.values, self.vectors, self._gap = step.values, step.vectors, step.gap
            self._unseen = step.unseen
            depth = self._depth(rank)
            self._right = min(-step.error, -step.residual - depth, bits - self._norm - depth)
            if self._right >= goal:
                return
            report((max(self._right, 0) / goal) ** 2)

    def _start(self, aim: int, depth: int) -> None:
        """Where all gaps are clear, the first bits are cheaper with float64's Jacobian."""
        gain = self._right
        for _ in range(_CHORD_STEPS):
            if aim <= max(self._right, _USUAL_BITS):
                return
            self._right = min(self._right + gain, aim)
            bits = self._right + depth + self._norm - _LOSS
            self.values, self.vectors, _ = newton.chord_step(
                self._problem.square, self.values, self.vectors, self.estimates, self._basis, bits
            )

    def _depth(self, rank: int) -> int:
        """The bits by which a residual must be smaller than the error that it stands for."""
        if not rank:
            return 0
        smallest = int(np.sort(Rough.of(self.values).exponents[0])[-rank])
        smallest = min(max(smallest, self._unseen), 0)
        # Mapping a Gram matrix's vector back divides its error by the value's root.
        return -min(self._gap, smallest) - (smallest // 2 if self._problem.wide else 0)
