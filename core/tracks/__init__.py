"""Ships in motion: each idea that several steps need has its one home here."""
