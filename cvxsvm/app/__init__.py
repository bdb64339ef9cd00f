"""The command, the readers of users' files, and the playground."""
