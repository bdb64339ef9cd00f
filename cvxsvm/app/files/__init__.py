"""Reading users' files: ``formats`` makes a table of any of them, and the rest interpret it."""
