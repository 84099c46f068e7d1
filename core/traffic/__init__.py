"""Traffic figures: gates and density."""
