"""The current study, and the running of steps."""
