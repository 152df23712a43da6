"""Run notebooks in confined worker processes."""
