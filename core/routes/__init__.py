"""Routes from voyages."""
