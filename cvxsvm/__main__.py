"""``python -m cvxsvm`` is the ``cvxsvm`` command."""

from cvxsvm.cli import main

raise SystemExit(main())
