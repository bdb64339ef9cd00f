"""The regularisation path: the optimum as a function of C.

``homotopy`` starts at a C so small that α is a multiple of it. It finds the slopes dβ/dC, and steps
until a free row meets a bound or another row reaches the margin. It stops when the slopes leave w
fixed and lead no row to a bound. ``certified`` checks each piece at its two ends (theorem 19).
"""
