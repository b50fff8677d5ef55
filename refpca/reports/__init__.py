"""What the terminal output and the pages of all three products share."""
