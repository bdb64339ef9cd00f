"""The ways to compute with K, the Gram matrix of the rows. Each is a ``protocol.Space``."""
