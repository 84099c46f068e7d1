"""Reading and cleaning AIS."""
