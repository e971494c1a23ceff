"""Documents, models and scores, shown to a person in a terminal or a page."""
