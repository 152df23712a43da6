"""The autograder of the Held Out course."""
