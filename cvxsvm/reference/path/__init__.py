"""The regularisation path: the optimum as a function of C. See docs/path.md."""
