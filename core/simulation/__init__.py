"""Seeded river traffic with planted events."""
