"""A grade as its student and the instructor see it."""
