"""What marking still asks about a scored function."""

from heldout_grader.answers.kinds.scored import too_good as too_good
