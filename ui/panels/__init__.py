"""The panels of the dock, a folder for each page."""
