"""The ways to find routes. `routes/steps.py` declares them."""
