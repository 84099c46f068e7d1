"""Metres, lines and shapes on the Earth. Nothing here knows of ships."""
