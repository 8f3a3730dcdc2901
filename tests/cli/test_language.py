"""Choosing Chinese, what it must leave alone, and the catalogue."""

import os
import pty
import re
import subprocess

import pytest
from conftest import ROOT

CHINESE, ENGLISH = "未知命令“nonsense”", "unknown verb 'nonsense'"


@pytest.mark.parametrize(
    "variables, words, expected",
    [
        ({}, ["--lang", "zh"], CHINESE),
        ({"LANG": "C"}, ["--lang", "zh"], CHINESE),
        ({"LC_ALL": "C"}, ["--lang=zh_CN"], CHINESE),
        ({"LANG": "C.UTF-8", "LANGUAGE": "fr"}, ["--lang", "zh"], CHINESE),
        ({"LANG": "zh_CN.UTF-8"}, [], CHINESE),
        ({"LANG": "C.UTF-8", "LANGUAGE": "zh_CN:en"}, [], CHINESE),
        ({"LANG": "zh_CN.UTF-8", "LC_MESSAGES": "C"}, [], ENGLISH),
        ({"LANG": "zh_CN.UTF-8"}, ["--lang", "en"], ENGLISH),
        ({"LANG": "fr_FR.UTF-8"}, [], ENGLISH),
        ({}, [], ENGLISH),
    ],
)
def test_the_language_needs_no_installed_locale(ktlab, variables, words, expected):
    ktlab.env = {k: v for k, v in ktlab.env.items() if not k.startswith("LANG")} | variables
    assert expected in ktlab.fails(*words, "nonsense", status=2)


def test_the_taggers_terms_and_the_reports_follow_it(ktlab):
    question = "甲、乙两地相距360千米，一辆汽车每小时行60千米，几小时到达？"
    assert "Travel" in ktlab("tag", stdin=question)
    assert "行程问题" in ktlab("tag", "--lang", "zh", stdin=question)
    ktlab("import", ROOT / "examples/formats/sheet.csv", "--name", "class")
    ktlab("fit", "class")
    ktlab("report", "class", "--lang", "zh", "--output", "page.html")
    page = (ktlab.folder / "page.html").read_text()
    assert "班级学情报告" in page and re.search(r"<html lang=.?zh", page)


def test_verbs_speak_a_terminals_gbk(ktlab):
    locales = ktlab.folder / "locales"
    locales.mkdir()
    subprocess.run(["localedef", "-f", "GBK", "-i", "zh_CN", locales / "zh_CN.GBK"], check=True)
    ktlab.env |= {"LOCPATH": str(locales), "LANG": "zh_CN.GBK"}
    name, path = "五年级".encode("gbk"), os.fsdecode("成绩.csv".encode("gbk"))
    ktlab.write(path, (ROOT / "examples/formats/sheet-zh.csv").read_bytes())
    ours, theirs = pty.openpty()
    for words in ["import", path, "--name", name], ["dataset", "responses", name]:
        command = [ktlab.program, *words]
        subprocess.run(command, env=ktlab.env, cwd=ktlab.folder, stdout=theirs, check=True)
    assert "五年级" in os.read(ours, 4096).decode("gbk", "ignore")
    assert ktlab.json("datasets")[0]["name"] == "五年级"  # a pipe gets UTF-8
    os.close(ours)
    os.close(theirs)


# Each command, with the columns that hold words for people.
COMMANDS = {
    "datasets": [],
    "dataset responses school": [],
    "runs": [],
    "predict held": [],
    "slices held": [],
    "mastery school": [],
    "class summary school": [],
    "class alerts school": ["reason"],
    "class groups school": [],
    "class lesson school": ["answers"],
    "class progress school": [],
    "student mistakes school s1": [],
    "class questions school": [],
    "class reliability school": [],
    "student mastery school s1": [],
    "student explain school s1": ["name"],
    "concepts clusters school": [],
    "concepts links school": ["name"],
    "tag questions.txt": [],
    "review queue bank": [],
    "review history bank": [],
    "review progress bank": [],
    "models": ["summary"],
}


def test_keys_ids_and_numbers_are_the_same_in_both_languages(ktlab):
    ktlab.write("questions.txt", "Ann has 3 pens and buys 4. How many has she now?\n你好\n")
    ktlab("simulate", "--students", 20, "--answers", 60, "--concepts", 3, "--output", "log.csv")
    ktlab("import", "log.csv", "--name", "school")
    ktlab("train", "school", "--model", "bkt", "--run", "held")
    ktlab("fit", "school")
    ktlab("bank", "add", "bank", "A train goes 180 km in 3 hours. How fast is it?")
    ktlab("review", "accept", "bank", ktlab.json("review", "queue", "bank")[0]["id"])
    ktlab("bank", "add", "bank", "Ann has 3 pens and buys 4. How many has she now?")

    def compare(command, prose):
        english, chinese = (ktlab.json(*command.split(), "--lang", name) for name in ("en", "zh"))
        blank = dict.fromkeys(prose)
        assert english and [row | blank for row in english] == [row | blank for row in chinese]

    for command, prose in COMMANDS.items():
        compare(command, prose)
    assert ktlab("mastery", "school") == ktlab("mastery", "school", "--lang", "zh")
    ktlab("dataset", "forget", "school", "s1", "--yes")
    compare("runs", [])


def test_every_message_is_translated_with_the_same_format(tmp_path):
    """If this fails, run `make update-po` and fill in the empty entries."""
    catalogue, messages = ROOT / "data/locale/zh_CN.po", tmp_path / "ktlab.pot"
    sources = [path for folder in ("src", "ui") for path in (ROOT / folder).rglob("*.[ch]")]
    for command in [
        ["xgettext", "--from-code=UTF-8", "-k_", "-kN_", "-o", messages, *sources],
        ["msgcmp", catalogue, messages],
        ["msgfmt", "--check", "-o", tmp_path / "ktlab.mo", catalogue],
    ]:
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
