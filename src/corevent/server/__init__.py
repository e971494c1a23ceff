"""`corevent serve`: a model behind HTTP. It needs the `serve` extra."""
