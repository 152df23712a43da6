"""The small changes that can be made to a solution, each with the words for it."""

import ast
import copy
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from heldout_grader.authoring.slips.siblings import (
    in_families,
    label_sets,
    labels_like,
    variables_like,
)

# A code of `SLIP_WORDING`, and its details.
Words = tuple[str, ...]

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.BitAnd: "&",
    ast.BitOr: "|", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==",
    ast.NotEq: "!=",
}  # fmt: skip
OPERATORS = {symbol: operator for operator, symbol in SYMBOLS.items()}
TAKEN_FOR = {
    "+": "- *", "-": "+ /", "*": "/ +", "/": "* -", "**": "*", "&": "|", "|": "&",
    "<": "<= > >=", "<=": "< > >=", ">": ">= < <=", ">=": "> == <= <", "==": "!= >=", "!=": "==",
}  # fmt: skip
PARTS = {"+": "added", "-": "subtracted", "*": "multiplied", "/": "divided"}
# Calls and arguments that only dress a figure.
DRESSING = {
    "set",
    "legend",
    "axhline",
    "axvline",
    "axline",
    "subplots",
    "show",
    "color",
    "label",
    "s",
    "linewidth",
    "linestyle",
    "ax",
}


@dataclass(frozen=True)
class Edit:
    """`new` nodes by the id of those they replace. The lower its `rank`, the likelier it is."""

    words: Words
    new: dict[int, ast.AST]
    rank: float

    def applied_to(self, statement: ast.stmt) -> ast.stmt:
        waiting = dict(self.new)

        def rebuilt(node: Any) -> Any:
            if isinstance(node, list):
                return list(map(rebuilt, node))
            while id(node) in waiting:
                node = waiting.pop(id(node))
            if not isinstance(node, ast.AST):
                return node
            return type(node)(**{name: rebuilt(part) for name, part in ast.iter_fields(node)})

        changed: ast.stmt = ast.fix_missing_locations(rebuilt(statement))
        return changed


Offer = tuple[Words, ast.AST, float]


def _with(node: Any, **parts: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(parts)
    return changed


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return str(getattr(function, "attr", "") or getattr(function, "id", ""))


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    if _called(node) not in DRESSING and not (
        isinstance(node, ast.keyword) and node.arg in DRESSING
    ):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def _operator_changes(node: ast.BinOp) -> Iterator[Offer]:
    if not (symbol := SYMBOLS.get(type(node.op))):
        return
    for rank, other in enumerate(TAKEN_FOR[symbol].split(), start=1):
        yield ("operator", other, symbol), _with(node, op=OPERATORS[other]()), rank
    dropped = ("no_term", PARTS[symbol]) if symbol in PARTS else ("left_out", symbol)
    yield dropped, node.left, 0.5
    if symbol != "**":
        yield dropped, node.right, 1
    if symbol in "-/":
        yield ("reversed", symbol), _with(node, left=node.right, right=node.left), 0.5
    if symbol == "-":
        yield ("added", "abs"), ast.Call(ast.Name("abs", ast.Load()), [node], []), 2
    if symbol == "**":
        yield ("instead", "abs", "**"), ast.Call(ast.Name("abs", ast.Load()), [node.left], []), 2
    for side, other in (("left", "right"), ("right", "left")):
        inner = getattr(node, side)
        if isinstance(inner, ast.BinOp) and type(inner.op) in SYMBOLS:
            # (a + b) * c becomes a + b * c.
            regrouped = _with(inner, **{other: _with(node, **{side: getattr(inner, other)})})
            if not ast.unparse(regrouped).count("(") >= ast.unparse(node).count("("):
                yield ("brackets", SYMBOLS[type(inner.op)]), regrouped, 1


def _comparison_changes(node: ast.Compare) -> Iterator[Offer]:
    if len(node.ops) == 1 and (symbol := SYMBOLS.get(type(node.ops[0]))):
        for rank, other in enumerate(TAKEN_FOR[symbol].split()):
            yield ("operator", other, symbol), _with(node, ops=[OPERATORS[other]()]), rank


def _number_changes(number: float) -> Iterator[Offer]:
    others: list[float]
    if isinstance(number, int):
        others = [number + 1, number - 1, -number, number * 2, number * 10, number // 10]
    else:
        complement = (
            [1 - number, number / 2, number * 2] if number < 1 else [number - 1, round(number)]
        )
        others = [*complement, number * 10, number / 10, number * 100, number / 1000]
    for rank, other in enumerate(others):
        other = round(other, 12)
        yield ("number", str(other)), ast.Constant(other), 2 + rank / 2


def _formula_changes(text: str) -> Iterator[Offer]:
    for term in re.finditer(r"\+ *([\w.:]+(\([^()]*\))?) *(?=\+|$)", text):
        yield ("left_out", term[1]), ast.Constant(text.replace(term[0], "", 1)), 2
    for term in re.finditer(r"(?<=~) *([\w.:]+(\([^()]*\))?) *\+", text):
        yield ("left_out", term[1]), ast.Constant(text.replace(term[0], "", 1)), 2
    for call in re.finditer(r"[\w.]+\((\w+)\)", text):
        yield ("instead", call[1], call[0]), ast.Constant(text.replace(call[0], call[1])), 1


class _Editor:
    """`values` holds every variable that the solution sees. Students know the `public` ones."""

    def __init__(self, tree: ast.Module, values: Mapping[str, Any], public: set[str]) -> None:
        self.values = values
        self.nodes = list(_nodes(tree))
        self.parameters = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        self.public = public | self.parameters
        read = dict.fromkeys(node.id for node in self.nodes if isinstance(node, ast.Name))
        self.labels = list(label_sets(values[name] for name in read if name in values))

    def _is_function(self, node: ast.Call) -> bool:
        """As `np.log(x)` is, and `x.abs()` is not."""
        match node.func:
            case ast.Attribute(ast.Name(owner)):
                return type(self.values.get(owner)) is type(ast)
        return isinstance(node.func, ast.Name)

    def _operand(self, node: ast.AST) -> ast.expr | None:
        """What a step such as `np.log(x)` or `x.abs()` is applied to."""
        if not isinstance(node, ast.Call):
            return None
        if self._is_function(node):
            return node.args[0] if node.args else None
        return node.func.value if isinstance(node.func, ast.Attribute) else None

    def _applied(self, step: Any, operand: ast.AST) -> ast.AST:
        if self._is_function(step):
            return _with(step, args=[operand, *step.args[1:]])  # type: ignore[no-any-return]
        return _with(step, func=_with(step.func, value=operand))  # type: ignore[no-any-return]

    def _replacing(self, new: str, old: str) -> Words:
        if new not in self.public:
            return ("mixed_up",)
        return ("instead", new, old) if old in self.public else ("unwanted", new)

    def _call_changes(self, node: ast.Call) -> Iterator[Offer]:
        name, operand = _called(node), self._operand(node)
        for keyword in node.keywords:
            if keyword.arg and keyword.arg not in DRESSING:
                kept = [other for other in node.keywords if other is not keyword]
                yield ("left_out", f"{keyword.arg}="), _with(node, keywords=kept), 1
        if len(node.args) == 2:
            yield ("reversed", f"{name}(..., ...)"), _with(node, args=node.args[::-1]), 3
        if operand is None:
            return
        yield ("left_out", name), operand, 0.5
        if name == "abs":
            yield ("instead", "** 2", name), ast.BinOp(operand, ast.Pow(), ast.Constant(2)), 1
        if name == "predict":
            intercept = ast.parse("model.params['Intercept']", mode="eval").body
            intercept.value.value = operand  # type: ignore[attr-defined]
            yield ("left_out", "Intercept"), ast.BinOp(node, ast.Sub(), intercept), 2
        if name == "fillna":
            yield ("number", "0"), _with(node, args=[ast.Constant(0)]), 1
        if name == "exp":
            yield ("instead", "10 **", name), ast.BinOp(ast.Constant(10.0), ast.Pow(), operand), 2
        if name in {"std", "var"} and not node.keywords:
            ddof = ast.keyword("ddof", ast.Constant(int(self._is_function(node))))
            yield ("unwanted", ast.unparse(ddof)), _with(node, keywords=[ddof]), 1
        if isinstance(operand, ast.BinOp) and (symbol := SYMBOLS.get(type(operand.op))):
            left, right = (self._applied(node, side) for side in (operand.left, operand.right))
            yield ("too_early", name, symbol), _with(operand, left=left, right=right), 2
            yield ("order", name, symbol), _with(operand, left=left), 2
        elif (innermost := self._operand(operand)) is not None:
            swapped = self._applied(operand, self._applied(node, innermost))
            yield ("order", name, _called(operand)), swapped, 3

    def _late_steps(self, node: ast.BinOp) -> Iterator[Offer]:
        left, right = self._operand(node.left), self._operand(node.right)
        if left is not None and isinstance(node.right, ast.Constant):
            # As in exp(x) - 1, where the two go together.
            yield ("left_out", _called(node.left)), left, 1.5
        if left is not None and (symbol := SYMBOLS.get(type(node.op))):
            both = right is not None and _called(node.left) == _called(node.right)
            inside = _with(node, left=left, right=right if both else node.right)
            yield ("too_late", _called(node.left), symbol), self._applied(node.left, inside), 2

    def _text_changes(self, text: str) -> Iterator[Offer]:
        for rank, other in enumerate(labels_like(text, self.labels), start=1):
            yield ("instead", other, text), ast.Constant(other), rank
        for word in dict.fromkeys([text, *text.rsplit("_", 1), *text.split("_", 1)]):
            for rank, other in enumerate(in_families(word)):
                yield ("instead", other, word), ast.Constant(text.replace(word, other)), rank
        yield from _formula_changes(text)

    def offers(self, node: ast.AST) -> Iterator[Offer]:
        match node:
            case ast.Name(name, ast.Load()):
                for rank, other in enumerate(variables_like(name, self.values)):
                    yield self._replacing(other, name), ast.Name(other, ast.Load()), rank
                if name in self.parameters and isinstance(
                    value := self.values.get(name), str | int | float
                ):
                    # An argument that the function ignores, for the value in the first example.
                    yield ("fixed", name), ast.Constant(value), 2
                for other in in_families(name) if name not in self.values else ():
                    yield ("instead", other, name), ast.Name(other, ast.Load()), 1
            case ast.Attribute(_, name, ast.Load()):
                for rank, other in enumerate(in_families(name)):
                    yield ("instead", other, name), _with(node, attr=other), rank / 2
            case ast.Call():
                yield from self._call_changes(node)
            case ast.BinOp():
                yield from _operator_changes(node)
                yield from self._late_steps(node)
            case ast.Compare():
                yield from _comparison_changes(node)
            case ast.UnaryOp(ast.USub() | ast.Invert() as sign, operand):
                yield ("left_out", "-" if isinstance(sign, ast.USub) else "~"), operand, 1
            case ast.Subscript(table, ast.Compare() | ast.BinOp() | ast.UnaryOp(ast.Invert())):
                yield ("no_selection",), table, 1
            case ast.Subscript(_, ast.Constant(int(label)), ast.Load()):
                for rank, other in enumerate(labels_like(label, self.labels)[:4], start=2):
                    yield ("number", str(other)), _with(node, slice=ast.Constant(other)), rank
            case ast.List(items, ast.Load()) if 1 < len(items) <= 6:
                for item in items:
                    yield ("no_item",), _with(node, elts=[i for i in items if i is not item]), 3
            case ast.comprehension(ifs=[_, *_]):
                yield ("left_out", "if"), _with(node, ifs=[]), 1
            case ast.Constant(str(text)):
                yield from self._text_changes(text)
            case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
                yield from _number_changes(number)

    def pairs(self) -> Iterator[Edit]:
        """Two variables exchanged, or both mistaken for their namesakes, as `train` and `test`."""
        uses = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                uses[node.id].append(node)
        like = {name: variables_like(name, self.values) for name in uses if name in self.public}

        def renaming(names: dict[str, str]) -> dict[int, ast.AST]:
            return {
                id(n): ast.Name(new, ast.Load()) for old, new in names.items() for n in uses[old]
            }

        for one, two in combinations([name for name in like if like[name]], 2):
            if two in like[one]:
                yield Edit(("exchanged", one, two), renaming({one: two, two: one}), 1)
                first, second = like[one][0], like[two][0]
                if len({one, two, first, second} & self.public) == 4:
                    words = ("instead", f"{first}` and `{second}", f"{one}` and `{two}")
                    yield Edit(words, renaming({one: first, two: second}), 0)


def edits_of(tree: ast.Module, values: Mapping[str, Any], public: set[str]) -> list[Edit]:
    """The likeliest first. A change that fits several places is made in all, and in each."""
    editor = _Editor(tree, values, public)
    edits = list(editor.pairs())
    alike: dict[object, list[Edit]] = defaultdict(list)
    for node in editor.nodes:
        for place, (words, new, rank) in enumerate(editor.offers(node)):
            edit = Edit(words, {id(node): new}, rank)
            is_renaming = words[0] == "instead"
            alike[words, is_renaming or (place, getattr(node, "id", ""))].append(edit)
    for group in alike.values():
        everywhere = {place: new for edit in group for place, new in edit.new.items()}
        edits.append(Edit(group[0].words, everywhere, min(edit.rank for edit in group)))
        edits += [Edit(e.words, e.new, e.rank + 0.5) for e in group if len(group) > 1]
    return sorted(edits, key=lambda edit: edit.rank)
