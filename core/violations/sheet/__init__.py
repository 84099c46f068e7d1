"""What is said of one event, alike on the report's sheet and in a case file."""
