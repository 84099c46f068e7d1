"""Setting up the engine without a terminal."""
