"""An answer in words."""

from heldout_grader.answers.kind import Kind

KIND = Kind(by_hand=True)
