"""The certified PCA: exact moments, a refined decomposition, and a separate proof.

The proof rests on `moments`, `problem` and `verify`, on the arithmetic of `fixed` under them, and
on `enclosures`. `refine`, `newton`, `clusters` and `wide` merely propose.
"""
