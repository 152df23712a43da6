"""Worker processes, their protocol, limits and confinement. Knows nothing of lessons."""
