"""More rows for the word problems' layer, from sources that were labelled for other ends."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import equations
import syllabus
from sources import FORMULA, WEAK, Row
from tables import find_source, read_jsonl

STATEMENTS = 500
ASKING = r"多少|几|求|问|吗|哪|[?？_□(（]|[Hh]ow|[Ww]hat|[Ff]ind|[Ww]hich"
WHOLE_NUMBER_TOPICS = {"add_subtract", "multiply_divide", "mixed_operations", "money"}
ONE_STEP = {
    "add_sub": r"K\.[ON]|1\.OA\.[AD]\.[18]|[234]\.NBT\.[AB]\.[2457]$|2\.OA",
    "mul_div": r"3\.OA\.[AC]|5\.NBT\.B\.[56]",
}

# XES3G5M's knowledge points that are problem types. The first that fits counts.
TYPES = {
    "age": "年龄",
    "chicken_rabbit": "鸡兔|头倍型|倒扣型",
    "surplus_deficit": "盈亏|盈盈|亏亏",
    "queue_array": "方阵",
    "work_backwards": "还原问题",
    "cycle": "周期",
    "tree_planting": "植树|种树|锯木头|爬楼梯|敲钟",
    "unit_rate": "归一|归总",
    "average": "平均数",
    "travel": "行程|相向|相遇|追及",
    "sum_diff_multiple": "和倍|差倍|和差|倍数关系和|明和|暗和|暗差",
}


def statements(corpus: list[Row]) -> Iterator[Row]:
    """A word problem without its last clause asks nothing, and so has no number for an answer."""
    found: list[Row] = []
    for row in corpus:
        cut = re.fullmatch(r"(.*\d.*)(?:[，。]|\. )[^，。.]+[?？]", row.text)
        if row.verdict == "awp" and cut and not re.search(ASKING, cut[1]):
            stop = "." if row.text.isascii() else "。" * (len(found) % 2)
            found.append(Row("statements", cut[1] + stop, "not_numeric", weight=2 * WEAK))
    yield from random.Random(0).sample(found, STATEMENTS)


def from_syllabus() -> Iterator[Row]:
    """A question's form says much of its verdict, and a plain story's check is its working."""
    points = {term["id"]: term for term in syllabus.tree()}
    for number, (_, row) in enumerate(syllabus.questions()):
        text, form, point = row["text"], row["form"], points[row["point"]]
        plain = point["parent"] in WHOLE_NUMBER_TOPICS and "remainder" not in point["id"]
        if (
            form == "word_problem"
            and plain
            and re.fullmatch(r"\(*\d+[-+*/][-+*/()\d]+", row["check"])
        ):
            if not re.search(r"//|\*\*", row["check"]):
                labels = equations.operation_labels([row["check"]])
                yield Row(
                    "syllabus", text, "!not_math", labels=",".join([*labels, "?"]), weight=2 * WEAK
                )
        elif form != "word_problem" and number % 2:
            bare = form == "proof" or (len(text) < 40 and bool(re.search(FORMULA, text)))
            verdict = "!not_math,!awp" if bare or form == "true_false" else "!not_math"
            yield Row(
                "syllabus", text, verdict, "-" if bare or form == "true_false" else "", weight=WEAK
            )


def from_mathcamps(folder: Path) -> Iterator[Row]:
    """Under a standard of one operation, a story with two numbers takes one step."""
    for record in read_jsonl(find_source(folder, "mathcamps-en-generated")):
        text, standard = record["text"], record["topics"][0][-1]
        for operation, standards in ONE_STEP.items():
            if (
                re.match(standards, standard)
                and len(re.findall(r"\d+", text)) == 2
                and "=" not in text
            ):
                category = "basic" if operation == "add_sub" else ""
                yield Row("mathcamps", text, "", category, f"{operation},one_step,?", WEAK)


def from_xes3g5m(folder: Path) -> Iterator[Row]:
    for record in read_jsonl(find_source(folder, "xes3g5m-zh")):
        names = " ".join(path[-1] for path in record["topics"])
        category = next((name for name, words in TYPES.items() if re.search(words, names)), "")
        if category and not record.get("picture"):
            yield Row("xes3g5m", record["text"], categories=category, weight=2 * WEAK)


def rows(corpus: list[Row], folder: Path) -> Iterator[Row]:
    yield from statements(corpus)
    yield from from_syllabus()
    yield from from_mathcamps(folder)
    yield from from_xes3g5m(folder)
