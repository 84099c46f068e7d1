"""What every step and the plugin share. All of it needs only the standard library."""
