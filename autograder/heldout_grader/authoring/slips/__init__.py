"""Derive the slips that nobody listed, by making small changes to each solution and running it."""
