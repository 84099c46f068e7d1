"""Routes of whole voyages."""
