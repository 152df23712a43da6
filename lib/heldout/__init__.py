"""Helpers for the Held Out course."""
