"""The contract that every language plugin passes."""
