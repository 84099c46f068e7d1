"""Quiet water or a deaf receiver: the evidence, and the analyst's marks."""
