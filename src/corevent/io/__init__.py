"""Bytes and files, knowing nothing of events: finding them, decoding them, and writing them whole."""
