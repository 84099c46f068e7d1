"""A case file for each ship: a PDF that can be served."""
