"""Voyages and stops from cleaned tracks."""
