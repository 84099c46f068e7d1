"""The panels of the dock, one module each."""
