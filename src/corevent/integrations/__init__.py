"""corevent inside other tools. Each module imports its tool, so import only the one that is needed."""
