"""A trained model apart from its data, and its file."""
