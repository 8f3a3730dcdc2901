"""Checks a word problem's equation, and derives its operation labels. See ../corpus/README.md."""

import ast
import operator
import re
from fractions import Fraction

OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
NUMBER = r"\d+(?:\.\d+)?"
CONVERSION = r"[*/]\{[\d.]+\}"
CHINESE_DIGITS = dict(zip("一二两三四五六七八九", [1, 2, 2, 3, 4, 5, 6, 7, 8, 9], strict=True))
ENGLISH_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
WRITTEN_FRACTION = r"\d\s*[/／]\s*\d|frac|分之[一二三四五六七八九十\d]|third|quarter|fifth"
WRITTEN_PERCENT = r"[%％]|百分之[^几多]|[一二三四五六七八九半\d]\s*[折成]|percent\b"


def evaluate(node: ast.expr) -> Fraction:
    if isinstance(node, ast.Constant):
        return Fraction(str(node.value))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATIONS:
        return Fraction(OPERATIONS[type(node.op)](evaluate(node.left), evaluate(node.right)))
    raise ValueError("only the four operations are allowed")


def value_of(expression: str) -> Fraction:
    plain = re.sub(rf"({NUMBER})%", r"(\1/100)", expression).replace("pi", "3.14")
    try:
        return evaluate(ast.parse(plain.translate(str.maketrans("[]{}", "()()")), mode="eval").body)
    except (SyntaxError, ZeroDivisionError) as error:
        raise ValueError(f"cannot evaluate {expression}") from error


def check(equation: str) -> None:
    """Raises ValueError unless the answer is exact, or right to the decimals that it shows."""
    working, answer = equation.split("=")
    decimals = re.search(r"\.(\d+)", answer)
    unit = Fraction(1, 10 ** len(decimals[1])) if decimals else Fraction(0)
    if abs(value_of(working) - value_of(answer)) > unit / (200 if "%" in answer else 2):
        raise ValueError(f"{working} is {float(value_of(working)):g}, not {answer}")


def operations_in(working: str) -> str:
    """The signs of the steps. A fraction's bar, a conversion and a closing *100% are none."""
    return re.sub(r"[^-+*/]", "", re.sub(rf"\[[^]]*\]|{CONVERSION}|\*100%$", "", working))


def operation_labels(workings: list[str]) -> list[str]:
    """For the workings of a question's parts. A conversion alone is a step of its own."""
    signs = [operations_in(working) or "*" for working in workings]
    adds, multiplies = (bool(set("".join(signs)) & set(kind)) for kind in ("+-", "*/"))
    return [
        "mixed_ops" if adds and multiplies else "add_sub" if adds else "mul_div",
        "one_step" if len("".join(signs)) == 1 else "multi_step",
    ]


def numbers_in(text: str) -> set[Fraction]:
    digits = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    numbers = {Fraction(number) for number in re.findall(NUMBER, digits)}
    for tens, ten, ones in re.findall(r"([二三四五六七八九]?)(十)([一二三四五六七八九]?)", text):
        numbers.add(Fraction(CHINESE_DIGITS.get(tens, len(ten)) * 10 + CHINESE_DIGITS.get(ones, 0)))
    counted = re.findall(r"(?<![十第期乙丙])([两三四五六七八九])(?![十年月班角地人车队])", text)
    numbers |= {Fraction(CHINESE_DIGITS[digit]) for digit in counted}
    words = set(re.findall("[a-z]+", text.lower()))
    return numbers | {
        Fraction(n) for n, word in enumerate(ENGLISH_NUMBERS) if n > 1 and word in words
    }


def number_labels(workings: list[str], text: str) -> list[str]:
    """The given numbers are those of the working that the text holds too."""
    working = " ".join(workings)
    bare = re.sub(rf"{CONVERSION}|{NUMBER}%", " ", working)
    used = {Fraction(number) for number in re.findall(NUMBER, bare)}
    given = used & numbers_in(text) or used
    if not re.search(r"(?<![\d.])1(?![\d.])", text):
        given = given - {Fraction(1)} or given
    decimal = any(number.denominator > 1 for number in given)
    fraction, percent = "[" in working, "%" in working
    whole = not (
        decimal
        or (fraction and re.search(WRITTEN_FRACTION, text))
        or (re.search(r"%", working.replace("*100%", "")) and re.search(WRITTEN_PERCENT, text))
    )
    small, large = any(n < 10 for n in given), any(n >= 10 for n in given)
    asks_fraction = bool(re.search("几分之几|[Ww]hat fraction", text))
    asks_percent = bool(re.search("百分之几|几[折成]", text))
    holds = {
        "one_digit": whole and small and not large,
        "multi_by_one_digit": whole and small and large,
        "multi_digit": whole and large and not small,
        "decimal": decimal or "pi" in working,
        "fraction": fraction or asks_fraction,
        "percent": percent or asks_percent,
        "unit_conversion": "{" in working,
    }
    return [label for label, held in holds.items() if held]


def labels_of_workings(workings: list[str], text: str) -> list[str]:
    return operation_labels(workings) + number_labels(workings, text)


def labels_of(equations: str, text: str) -> list[str]:
    """Checks each sub-question's equation, and gives the labels of the whole."""
    for equation in equations.split(";"):
        check(equation)
    return labels_of_workings([each.split("=")[0].strip() for each in equations.split(";")], text)
