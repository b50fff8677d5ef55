"""The certified PCA: exact moments, a refined decomposition, and a separate proof.

The proof rests on `planes`, `moments`, `problem`, `verify` and `wide`, on the arithmetic of `fixed`
under them, and on `enclosures`. `refine`, `newton`, `clusters` and `leading` merely propose.
"""
