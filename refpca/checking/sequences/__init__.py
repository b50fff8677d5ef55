"""Sequences of calls to a library: what they are, their source, and the machine that draws them."""
