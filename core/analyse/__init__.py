"""Every step in one run."""
