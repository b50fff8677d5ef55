"""Functions in other languages, called in an interpreter that runs beside the worker."""
