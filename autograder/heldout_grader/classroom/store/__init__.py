"""What a course folder keeps, and how it is read and written."""
