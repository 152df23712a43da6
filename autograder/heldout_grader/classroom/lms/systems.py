"""Every LMS that Held Out knows. A new one needs a module, and its record here."""

from heldout_grader.classroom.lms.blackboard import BLACKBOARD
from heldout_grader.classroom.lms.brightspace import BRIGHTSPACE
from heldout_grader.classroom.lms.canvas import CANVAS
from heldout_grader.classroom.lms.gradescope import GRADESCOPE
from heldout_grader.classroom.lms.moodle import MOODLE
from heldout_grader.classroom.lms.nbgrader import NBGRADER

SYSTEMS = {
    system.name: system
    for system in (CANVAS, BLACKBOARD, BRIGHTSPACE, MOODLE, GRADESCOPE, NBGRADER)
}
