"""What holds across documents: reprints, stories and events."""
