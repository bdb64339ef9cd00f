"""What every other part uses: errors, validation, limits, progress, and reading and writing."""
