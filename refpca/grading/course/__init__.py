"""Grade by an assignment's own calls: every student gets the same calls, and nothing is guessed."""
