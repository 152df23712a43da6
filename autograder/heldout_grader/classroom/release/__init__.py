"""Putting a lesson into a course folder."""
