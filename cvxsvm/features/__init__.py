"""Linear feature maps φ(x) = Ax: matrices, the identity and filter banks."""
