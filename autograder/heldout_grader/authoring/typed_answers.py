"""A master's solutions, mistakes and other right answers, as a student might type them."""

import ast
from dataclasses import dataclass

from heldout_grader.answers.kinds import KINDS
from heldout_grader.authoring.master import Master, declaration_in
from heldout_grader.roles import Role


@dataclass(frozen=True)
class TypedAnswers:
    solution: str
    mistakes: list[str]
    also: list[str]


def _variants(name: str, solution: str, declaration: str) -> TypedAnswers:
    call = declaration_in(declaration)
    assert call and isinstance(call.func, ast.Attribute)
    kind = KINDS[call.func.attr]
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    helpers = [ast.unparse(statement) for statement in ast.parse(declaration).body[:-1]]

    def typed(maker: ast.expr) -> str:
        if kind.is_function:
            value = ast.unparse(maker)
        elif isinstance(maker, ast.Lambda):
            value = ast.unparse(maker.body)
        else:
            value = f"{ast.unparse(maker)}()"
        # A maker may use anything that the solution defined.
        fresh_figure = ["__import__('matplotlib.pyplot').pyplot.close()"] if kind.on_pyplot else []
        return "\n".join([solution, *helpers, *fresh_figure, f"{name} = {value}"])

    if isinstance(wrong := given.get("wrong"), ast.Dict):
        return TypedAnswers(solution, [f"{name} = {ast.unparse(k)}" for k in wrong.keys if k], [])
    mistakes = getattr(given.get("mistakes"), "values", [])
    also = getattr(given.get("also"), "elts", [])
    return TypedAnswers(solution, list(map(typed, mistakes)), list(map(typed, also)))


def typed_answers_of(master: Master) -> dict[str, TypedAnswers]:
    """By exercise. A written exercise has only its model answer."""
    return {
        cell.exercise: _variants(
            cell.exercise, cell.source, master.cell(Role.DECLARATION, cell.exercise).source
        )
        for cell in master.cells
        if cell.role in {Role.SOLUTION, Role.MODEL}
    }
