"""What an argument's words stand for: a date, a place or a count. Nothing here knows of models."""
