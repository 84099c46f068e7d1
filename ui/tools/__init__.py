"""Drawing and editing on the map."""
