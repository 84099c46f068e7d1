"""Every step of the engine as a Processing algorithm."""
