"""pyproject.toml declares what the source imports, each package once."""

import ast
import sys
import tomllib
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from heldout_grader import course

PROJECT = tomllib.loads((course.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDED = [Requirement(line) for line in PROJECT["dependencies"]]
EXTRAS = {
    extra: [Requirement(line) for line in lines]
    for extra, lines in PROJECT["optional-dependencies"].items()
}
EVERYTHING = [*NEEDED, *(each for extra in EXTRAS.values() for each in extra)]
NOT_PACKAGES = {*sys.stdlib_module_names, "__main__", "heldout", "heldout_grader"}


def names(requirements):
    return [canonicalize_name(each.name) for each in requirements]


def pins(file):
    lines = (course.ROOT / file).read_text("utf-8").splitlines()
    found = [Requirement(line) for line in lines if not line.startswith("#")]
    return {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in found}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    providers = metadata.packages_distributions()
    undeclared = set()
    for folder in ("lib", "autograder", "solutions"):
        for path in (course.ROOT / folder).rglob("*.py"):
            declared = names([*NEEDED, *(EXTRAS["book"] if path.parent.name == "book" else [])])
            for module in {*imported_by(path)} - NOT_PACKAGES:
                packages = map(canonicalize_name, providers.get(module, [module]))
                if set(declared).isdisjoint(packages):
                    undeclared.add(f"{path.name} imports {module}")
    assert not undeclared


def test_each_package_is_declared_once_and_pinned():
    declared = names(EVERYTHING)
    assert sorted(declared) == sorted(set(declared))
    assert set(declared) <= pins("constraints.txt").keys()


def test_no_lower_bound_is_above_colab():
    colab = pins(".ci/colab-pins.txt")
    shared = [each for each in NEEDED if canonicalize_name(each.name) in colab]
    assert {"pandas", "ipython"} <= set(names(shared))
    assert [e for e in shared if colab[canonicalize_name(e.name)] not in e.specifier] == []
