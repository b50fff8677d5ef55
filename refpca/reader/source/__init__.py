"""What can be known of a submission without running it, and the parts of it worth running."""
