"""How to call a subject and what its outputs mean: found out on probes, and then frozen."""
