"""All that a formulation needs besides its blackboard: solvers, attempts, units and display."""
