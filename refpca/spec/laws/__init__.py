"""The laws of PCA, each a ratio of an error to what honest rounding can explain."""
