"""The certified PCA: exact moments, a refined decomposition, and a separate proof.

The proof rests on `planes`, `moments`, `problem`, `verify`, `wide` and `enclosures`, on the
arithmetic of `fixed` under them, and on `proof`, which joins them. `refine`, `newton`, `clusters`
and `leading` only propose eigenpairs: a fault there cannot give a wrong bound.
"""
