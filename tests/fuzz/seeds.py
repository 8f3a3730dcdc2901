"""Valid inputs for each fuzzer to start from. Each function gets a Ktlab in an empty folder."""

import datetime
import json
import zipfile

import openpyxl
import specimens
from conftest import ROOT

FORMATS = ROOT / "examples" / "formats"
FILES = ROOT / "tests" / "cli" / "files"
BANK = [
    ("Ann has 3 apples and buys 4. How many has she?", "awp", "basic", "one_step"),
    ("鸡兔同笼，共有35个头，94只脚，鸡和兔各有多少只？", "awp", "鸡兔同笼", "!one_step;?"),
    ("Work out 12 x 4.", "no_scenario", "-", ""),
]


def corpus_texts():
    """A few questions from each file of the corpus."""
    for path in sorted((ROOT / "data" / "corpus").glob("*.tsv")):
        yield from (line.split("\t")[-1] for line in path.read_text().splitlines()[1::60])


def layouts(_):
    def joined(*names):
        return b"\0" + b"\f".join((FORMATS / name).read_bytes() if name else b"" for name in names)

    yield from (joined(path.name) for path in sorted(FORMATS.glob("*.*")))
    yield from (joined(path) for path in sorted(FILES.iterdir()) if "xls" not in path.name)
    yield joined("sheet.csv", "questions.csv", "students.csv")
    yield joined("native.csv", "questions.csv", "students.csv")
    yield joined("ednet/u1.csv", "ednet/questions.csv")
    yield joined("matrix/data.txt", "matrix/q.txt", "", "matrix/qnames.txt")
    yield b"\0" + (FORMATS / "long-zh.csv").read_text().encode("gb18030")


def unpacked(path):
    with zipfile.ZipFile(path) as packed:
        parts = [name for name in packed.namelist() if not name.startswith(("doc", "xl/th"))]
        return b"".join(part.encode() + b"\0" + packed.read(part) + b"\0" for part in parts)


def xlsx(ktlab):
    for name in ("sheet.csv", "sheet-zh.csv", "native.csv", "turned-sheet.csv"):
        book = openpyxl.Workbook()
        sheet = book.active
        for line in (FORMATS / name).read_text().splitlines():
            sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
        sheet.merge_cells("K1:L1")
        book.create_sheet("notes").append([datetime.date(2025, 3, 4), True, "=1+1", "#N/A"])
        book.save(ktlab.folder / "seed.xlsx")
        yield unpacked(ktlab.folder / "seed.xlsx")
    yield from (unpacked(path) for path in sorted(FILES.glob("*.xlsx")) if "class" not in path.name)


def xls(_):
    yield (FILES / "formulas.xls").read_bytes()


def runs(ktlab):
    """Also leaves the dataset that the fuzzer predicts."""
    ktlab("import", specimens.simulate(ktlab), "--name", "school")
    for model in specimens.models(ktlab):
        ktlab(*specimens.training(ktlab, model, run=model))
        ktlab("run", "export", model, "seed.run", "--force")
        yield (ktlab.folder / "seed.run").read_bytes()


def tagger(ktlab):
    first = specimens.train_tagger(ktlab)
    yield first.read_bytes()
    yield (ROOT / "tests" / "format-1" / "tiny.tagger").read_bytes()
    tree = ktlab.write("tree.txt", "Number\n  Sums\n  Shares\nShape\n")
    layered = ["--taxonomy", tree, "--base", first, "--background", "no"]
    ktlab("tagger", "train", *layered, "--output", "tree.tagger")
    yield (ktlab.folder / "tree.tagger").read_bytes()


def text(_):
    texts = list(corpus_texts())
    yield from texts
    yield "\n".join(f"{number}. {text}" for number, text in enumerate(texts[::40], 1))
    yield r"<p>$\frac{3}{4}$ of 1,200&nbsp;kg is \(\underline{\quad}\)<br/>A. ２ B. 3½ C. 5%</p>"
    yield (ROOT / "tests" / "cli" / "tagging" / "test-paper.txt").read_text() + "答案\n1-2 AB 3. 5"
    yield "三分之二的一百零五是（  ）。\r\n（1）第2天？\n（2）八折①\x1b[31m"


def keys(_):
    yield "ab 数学\x1b[A\x1bOB\x1b[1;5C\x1b[3~\x7f\x01\x0b\x17\r\x1b[21~\x1b[Z\x1b[[A"
    yield "\x1b[200~one\r\n二\x1b[201~\x1b[<0;3;2M\x1b[<0;3;2m\x1b[<64;1;1M\x1b[M !!"
    yield b"\x1b\xff\x1b[200~cut short\xff"


def predictions(_):
    yield "student,position,question,correct,p\na,2,y,0,0.25\nb,1,y,1,\n"
    yield "uid,item_id,pred\na,x,0.5\na,y,1\nb,y,0\n"


def serve(ktlab):
    """Also leaves the dataset and the run that the fuzzer serves."""
    ktlab("import", specimens.simulate(ktlab, students=12, answers=8), "--name", "school")
    ktlab(*specimens.training(ktlab, "evidence-irt", run="first"))
    asked = {"student": "s1", "question": "q2", "time": "2026-09-18T10:30"}
    new = {"student": 7, "name": "小明", "class": "7B", "question": "x", "concepts": ["c1", "y"]}
    answers = [
        {**asked, "correct": True, "duration": 12.5, "hints": 1, "attempts": 2, "colour": "red"},
        {**new, "points": 2, "maximum": 5, "time": 1.7e9},
        {**new, "choice": "b", "key": "B", "concepts": "c1;c2"},
        {**asked, "correct": 0, "assessment": "Quiz"},
    ]
    for answer in answers:
        lines = [json.dumps({"op": op, **answer}) for op in ("answer", "chance", "mastery", "next")]
        yield from (first + "\n".join(lines) for first in "\0\1")


def json_files(_):
    yield from (path.read_bytes() for path in (ROOT / "examples" / "experiments").glob("*.json"))
    yield (ROOT / "data" / "taxonomy.json").read_bytes()
    yield json.dumps({**specimens.TAXONOMY, "compounds": {"sum": ["basic", "add_sub"]}})


def banks(_):
    keys = ["text", "verdict", "categories", "labels"]
    yield "\0" + "\n".join("\t".join(row) for row in [keys, *BANK])
    yield "\2" + "\n".join(json.dumps(dict(zip(keys, row, strict=True))) for row in BANK)
    yield "\5" + "\n".join(f"__label__{row[1]} {row[0]}" for row in BANK)
    yield "\1" + "\n".join(row[0] for row in BANK)
    results = [{"from_name": "topics", "value": {"taxonomy": [["A", "B"]], "choices": ["basic"]}}]
    task = {"id": 1, "data": {"text": "1+1", "page": [7]}, "predictions": [{"result": results}]}
    yield "\0" + json.dumps([task, {**task, "id": 2, "annotations": task["predictions"]}])
    yield "\0text,label,status,original_categories,level 1,level 2\n1+1,a#b,predicted,a,A,B\n"


SEEDS = {
    "layouts": layouts,
    "xlsx": xlsx,
    "xls": xls,
    "runs": runs,
    "tagger": tagger,
    "text": text,
    "keys": keys,
    "json": json_files,
    "predictions": predictions,
    "serve": serve,
    "banks": banks,
}
