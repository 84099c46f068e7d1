"""Teaching the classifier."""
