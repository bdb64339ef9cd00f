"""The optimum of a programme at every scale τ > 0 of its bounds and totals. See docs/path.md."""
