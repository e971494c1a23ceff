"""Sentences, tokens and offsets: functions of a text, which read no file."""
