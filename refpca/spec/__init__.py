"""What is right: the cases, the laws and the known mistakes. Nothing here starts a process."""
