"""Make an assignment from a model solution: record its calls, and recognize what they give."""
