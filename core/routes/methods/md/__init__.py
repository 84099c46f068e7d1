"""Lanes from parts of voyages."""
