"""Crossings of lines."""
