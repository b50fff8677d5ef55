"""Known ways to be wrong: the catalogue, their diagnosis, and small inputs that show them."""
