"""Run a subject in its own process, turn its replies into answers, and decide the verdict."""
