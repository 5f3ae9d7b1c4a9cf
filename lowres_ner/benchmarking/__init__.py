"""Grids of runs: their cells, their order and their summary."""
