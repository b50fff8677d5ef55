"""Grade students' work: one submission, or a whole class."""
