"""The marking page: one question across the class, for the instructor and for assistants."""
