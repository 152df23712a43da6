"""The one kind of error that is shown to a user without a traceback."""


class UserError(Exception):
    """Something the user can put right. The message names the cause."""
