"""What the report's sections draw with."""
