"""A master's solutions, mistakes and other right answers, as a student might type them."""

import ast
from dataclasses import dataclass

from heldout_grader.analysis.flow import flow_of, names_read
from heldout_grader.analysis.tracing import trace
from heldout_grader.answers.kinds import KINDS
from heldout_grader.authoring.master import Master, declaration_in
from heldout_grader.roles import Role

FRESH_FIGURE = "from matplotlib import pyplot; pyplot.close()"


@dataclass(frozen=True)
class TypedAnswers:
    solution: str
    mistakes: list[str]
    also: list[str]


def _statements(source: str) -> list[str]:
    return [ast.unparse(statement) for statement in ast.parse(source).body]


def _typed(name: str, solution: str, declaration: str, used_later: set[str]) -> TypedAnswers:
    call = declaration_in(declaration)
    assert call and isinstance(call.func, ast.Attribute)
    kind = KINDS[call.func.attr]
    given = {keyword.arg: keyword.value for keyword in call.keywords}

    def typed(maker: ast.expr) -> str:
        if kind.is_function:
            value = ast.unparse(maker)
        elif isinstance(maker, ast.Lambda):
            value = ast.unparse(maker.body)
        else:
            value = f"{ast.unparse(maker)}()"
        # A maker may use anything that the solution defined.
        lines = [*_statements(solution), *_statements(declaration)[:-1], f"{name} = {value}"]
        needed = [lines[n] for n in trace({name, *used_later}, dict(enumerate(lines)))]
        redrawn = kind.on_pyplot and any(name in flow_of(line).binds for line in needed[:-1])
        return "\n".join([*needed[:-1], *[FRESH_FIGURE] * redrawn, needed[-1]])

    if isinstance(wrong := given.get("wrong"), ast.Dict):
        return TypedAnswers(solution, [f"{name} = {ast.unparse(k)}" for k in wrong.keys if k], [])
    mistakes = getattr(given.get("mistakes"), "values", [])
    also = getattr(given.get("also"), "elts", [])
    return TypedAnswers(solution, list(map(typed, mistakes)), list(map(typed, also)))


def typed_answers_of(master: Master) -> dict[str, TypedAnswers]:
    """By exercise. A written exercise has only its model answer."""
    found, used_later = {}, set[str]()
    for cell in reversed(master.cells):
        if cell.role in {Role.SOLUTION, Role.MODEL}:
            declaration = master.cell(Role.DECLARATION, cell.exercise).source
            found[cell.exercise] = _typed(cell.exercise, cell.source, declaration, used_later)
            used_later |= (
                names_read(cell.source) | names_read(declaration) if cell.is_code else set()
            )
    return dict(reversed(found.items()))
