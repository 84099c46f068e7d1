"""The AIS page."""
