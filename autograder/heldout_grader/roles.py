"""What a cell is for, in a master, in the student copy or in a submission."""

from enum import StrEnum, auto


class Role(StrEnum):
    # In a master and its student copy.
    PROSE = auto()
    PROMPT = auto()
    SEED = auto()
    WORKED = auto()
    # Only in a master. MODEL is the model answer to a written question.
    NOTES = auto()
    AUTHOR = auto()
    DRAW = auto()
    SOLUTION = auto()
    MODEL = auto()
    DECLARATION = auto()
    # Only in the student copy.
    SETUP = auto()
    QUESTION = auto()
    ANSWER = auto()
    CHECK = auto()
    WRITTEN = auto()
    PROGRESS = auto()
    # Only in a submission: the student's own code and text, and ours that need not run.
    CODE = auto()
    TEXT = auto()
    OURS = auto()
