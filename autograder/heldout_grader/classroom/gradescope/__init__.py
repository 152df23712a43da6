"""The autograder that Gradescope runs."""
