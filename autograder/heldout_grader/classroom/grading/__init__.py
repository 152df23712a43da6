"""Grading one student and a whole class, and where each then stands."""
