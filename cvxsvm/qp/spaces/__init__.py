"""The ways to reach K, the inner products of the rows' features. All follow ``protocol.Space``."""
