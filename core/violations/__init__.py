"""Violations and transits inside zones."""
