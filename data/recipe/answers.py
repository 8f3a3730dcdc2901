"""Checks the syllabus's questions. data/syllabus/README.md says what a `check` may hold."""

import ast
import builtins
import math
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import syllabus

FORMS = {"choice", "fill_in", "true_false", "calculation", "word_problem", "proof"}
NUMBER = r"[-−]?\d+(?:\.\d+)?(?:/\d+)?%?"

# An identity is tried at two points, where no ordinary expression is zero by chance.
POINTS = [
    {name: Fraction(top + 31 * place, 29 + 6 * place) for place, name in enumerate("xyabmn")}
    for top in (137, 211)
]


def root(value: Fraction | float) -> Fraction | float:
    near = Fraction(math.sqrt(value)).limit_denominator(10**6)
    return near if near * near == value else math.sqrt(value)


def on_whole_numbers(function: Callable[..., int]) -> Callable[..., Fraction]:
    return lambda *values: Fraction(function(*map(int, values)))


def rounded(value: Fraction, places: int = 0) -> Fraction:
    """Halves go up, as at school."""
    return Fraction(math.floor(value * 10**places + Fraction(1, 2))) / Fraction(10) ** places


def same(one: Any, other: Any) -> bool:
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, float) or isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-11, abs_tol=1e-11)
    return bool(one == other)


ON_LISTS = "abs min max sum len sorted all any set int".split()
ON_WHOLE_NUMBERS = "gcd lcm comb factorial".split()
NAMES: dict[str, Any] = {
    "__builtins__": {name: getattr(builtins, name) for name in ON_LISTS},
    **{name: on_whole_numbers(getattr(math, name)) for name in ON_WHOLE_NUMBERS},
    "range": lambda *ends: [Fraction(n) for n in range(*map(int, ends))],
    "sqrt": root,
    "pi": math.pi,
    "round": rounded,
    "Fraction": Fraction,
    "same": same,
}


def call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


class Exact(ast.NodeTransformer):
    """Makes numbers fractions, and lets == overlook the rounding of roots and of pi."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        is_number = type(node.value) in (int, float)
        return call("Fraction", ast.Constant(repr(node.value))) if is_number else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        node.value = self.visit(node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if not all(isinstance(sign, ast.Eq) for sign in node.ops):
            return node
        pairs = [call("same", node.left, right) for right in node.comparators]
        return call("all", ast.List(pairs, ast.Load()))


def numbers_of(answer: str) -> list[list[Fraction]]:
    """Each way to read the numbers of an answer: 25% is 25 or 0.25, and 1,200 one number or two."""
    whole = re.sub(r"(?<=\d),(?=\d{3}\b)", "", answer)
    mixed = re.sub(
        r"(\d+)[ 又](\d+)/(\d+)", lambda m: str(int(m[1]) + Fraction(f"{m[2]}/{m[3]}")), whole
    )
    readings = []
    for text in dict.fromkeys([answer, whole, mixed]):
        written = re.findall(NUMBER, text)
        values = [Fraction(number.rstrip("%").replace("−", "-")) for number in written]
        readings.append(values)
        readings.append([v / 100 if "%" in n else v for n, v in zip(written, values, strict=True)])
    return readings


def holds(check: str, answer: str) -> bool:
    tree = ast.fix_missing_locations(Exact().visit(ast.parse(check, mode="eval")))
    code = compile(tree, "check", "eval")
    symbolic = set(code.co_names) & set(POINTS[0])
    for point in POINTS if symbolic else POINTS[:1]:
        value = eval(code, NAMES | point)
        values = value if isinstance(value, tuple | list) else [value]
        agrees = (
            value if isinstance(value, bool) else any(same(values, r) for r in numbers_of(answer))
        )
        if not agrees:
            return False
    return True


def mistake_in(row: dict[str, str], terms: set[str]) -> str:
    also = set(row["also"].split(",")) - {"-"}
    if not all(row.values()) or len(row) != 7:
        return "it needs seven cells"
    if not {row["point"], *also} <= terms or row["form"] not in FORMS:
        return "its point, topics or form are unknown"
    try:
        right = row["check"] == "-" or holds(row["check"], row["answer"])
    except (ArithmeticError, NameError, SyntaxError, TypeError, ValueError) as error:
        return f"{row['check']} fails: {error}"
    return "" if right else f"{row['check']} does not bear out {row['answer']}"


def mistakes() -> Iterator[str]:
    terms = {term["id"] for term in syllabus.tree()}
    seen = set()
    for place, row in syllabus.questions():
        if mistake := "it is a repeat" if row["text"] in seen else mistake_in(row, terms):
            yield f"{place}: {mistake}"
        seen.add(row["text"])
