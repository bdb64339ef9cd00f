"""``python -m cvxsvm`` is the ``cvxsvm`` command."""

from cvxsvm.app.cli import main

raise SystemExit(main())
