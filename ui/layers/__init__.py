"""Loading results into the project, and how they look there."""
