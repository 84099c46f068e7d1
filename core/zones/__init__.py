"""Zones, and what they can forbid."""
