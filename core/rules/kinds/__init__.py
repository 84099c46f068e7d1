"""The detector of each kind of violation. `zones/kinds.py` declares them."""
