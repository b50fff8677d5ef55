"""A PCA that is written as separate steps.

Each step is called on the right results of the steps before it, laid out as the submission's own
steps lay them out. So one slip costs once. Last comes the chain of the steps themselves.
"""
