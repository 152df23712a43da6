"""One module for each kind of answer, named as the kind is, with its record in `KIND`."""

from importlib import import_module
from pkgutil import iter_modules

from heldout_grader.answers.kind import Kind

KINDS: dict[str, Kind] = {
    module.name: import_module(f"{__name__}.{module.name}").KIND
    for module in iter_modules(__path__)
}
