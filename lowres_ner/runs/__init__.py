"""A run: its job, its folder, its stages and its results."""
