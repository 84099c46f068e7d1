"""Holding traffic against the rules of a zone."""
