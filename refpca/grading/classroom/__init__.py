"""A whole class: assignments, what students hand in, gradebooks and course platforms."""
