"""Detecting, reviewing and training."""
