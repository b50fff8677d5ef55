"""A library's check in the terminal, as a page and as JUnit XML."""
