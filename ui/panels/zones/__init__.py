"""The Zones tab."""
