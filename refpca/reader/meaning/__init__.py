"""What a call's outputs mean.

Shapes and names say what an output is meant to be. Values only settle what those leave open,
and mostly by properties that wrong programs share with right ones.
"""
