"""The reference optimum and its certificate, by linear algebra alone. Nothing here uses CVXPY."""
