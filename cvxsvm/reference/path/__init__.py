"""The optimum of a programme at every C C > 0 of its bounds and totals. See docs/path.md."""
