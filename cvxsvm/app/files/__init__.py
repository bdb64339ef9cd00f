"""Reading users' files: ``formats`` makes a ``Table`` of any of them, and the rest interpret it."""
