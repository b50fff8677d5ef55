"""How to call a library's PCA and what its outputs mean: declared, or else detected."""
