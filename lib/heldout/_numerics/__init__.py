"""Design matrices and solvers. Nothing here is public."""
