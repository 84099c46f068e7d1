"""The route methods beside the classical ones."""
