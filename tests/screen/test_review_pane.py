"""The Review pane, driven without a letter key."""

import json
import re

import pytest
from conftest import ROOT

WRONG = "鸡兔同笼，共有35个头，94只脚，鸡和兔各有多少只？"


def write_bank(ktlab):
    """Forty of the corpus's questions, and one with a wrong category."""
    lines = (ROOT / "data/corpus/zh-upper-01.tsv").read_text().splitlines()[1:41]
    cells = [line.split("\t") for line in lines]
    rows = [{"id": f"q{i}", "text": row[3], "categories": row[1]} for i, row in enumerate(cells)]
    rows.append({"id": "wrong", "text": WRONG, "categories": "age"})
    return ktlab.write("bank.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture
def desk(ktlab, workbench):
    ktlab("bank", "import", write_bank(ktlab), "--name", "b")

    def start(*words, who="mei", **options):
        return workbench("workbench", "--annotator", who, *words, **options).press("F8")

    return start


def history(ktlab, *keys):
    return [tuple(row[key] for key in keys) for row in ktlab.json("review", "history", "b")]


def test_the_likeliest_error_shows_beside_the_suggestion(desk, look):
    screen = desk(*look.options, size=look.size)
    given, right = ("年龄问题", "鸡兔同笼") if look.language == "zh" else ("Ages", "Chickens")
    screen.wait(WRONG, re.compile(f"{given} +{'!' if look.ascii else '≠'} {right}"))
    screen.wait(*map(look, ["accept", "take", "correct", "skip", "undo"]))
    assert not look.ascii or not re.search("[\u2190-\u28ff]", screen.text)
    screen.quit()


def test_the_smallest_screen_still_shows_what_a_key_would_accept(desk):
    desk(size=(60, 16)).wait(WRONG, re.compile("Ages +≠ Chickens"))


def test_each_key_is_stored_at_once_and_can_be_undone(ktlab, desk):
    screen = desk().wait("Question wrong")
    screen.press("＝", "Enter", "-").wait("2 of 41 reviewed", "1 corrected", "1 skipped")
    screen.process.kill()
    assert history(ktlab, "action", "annotator") == [
        ("correct", "mei"), ("accept", "mei"), ("skip", "mei")
    ]  # fmt: skip
    screen = desk().wait("2 of 41 reviewed")
    screen.press(*["Backspace"] * 3).wait("0 of 41 reviewed", "Question wrong", "Ages")


def test_the_editor_keeps_to_the_groups(ktlab, desk):
    screen = desk().wait("Question wrong").press("Space").wait("[x] Ages", "[ ]*Chickens")
    screen.press("End", "Space").wait("[x] Basic").press("Home").wait("[ ] Ages")
    screen.press("Right", "/").type("One step").press("Enter").wait(re.compile(r"\[x\].One step"))
    screen.press("Enter").wait("1 corrected")
    assert history(ktlab, "verdict", "categories", "labels") == [(None, "basic", "one_step")]


def test_a_blind_annotator_sees_no_labels_and_a_dispute_is_settled(ktlab, desk):
    ktlab("review", "accept", "b", "wrong", "--annotator", "mei", "--note", "as it came")
    screen = desk(who="bo").wait("[errors]").press("Left").wait("[blind]", "Question wrong")
    screen.wait("Enter label").press("Enter").wait("Label blind", "[ ] Chickens", "Enter save")
    assert not re.search(r"\[x\]|\*|as it came", screen.text)
    screen.press("Space", "Enter").wait("labelled").press("Up").wait("bo, blind: Chickens")
    assert not re.search("Ages|mei|as it came", screen.text)
    screen.quit()

    screen = desk(who="bo").wait("[blind]").press("%").wait("kappa", re.compile("bo +mei"))
    screen.press("Esc", *["Left"] * 4).wait("[disputed]", "1 disputed", 'Ages "as it came"')
    screen.press(";").type("数头和脚").press("Enter").wait('bo, note "数头和脚"')
    screen.press("Enter").wait("Whose labels stand?").press("End", "Enter").wait("1 corrected")
    assert history(ktlab, "action", "categories")[-1] == ("settle", "chicken_rabbit")


def test_import_retrain_and_export_without_the_command_line(ktlab, workbench):
    path = write_bank(ktlab)
    path.write_text(path.read_text() + '{"text": "甲", "categories": "agee"}\n')
    screen = workbench().press("F8").wait("No questions to review yet").press("+")
    screen.paste(path).press("Enter").wait("Skip bad rows").press("Enter").wait("line 42")
    screen.press(*["Down"] * 7, "Space", "Enter").wait("Added to 'bank': 41").press("Esc")
    screen.wait("Question wrong").press("=", "*").wait("Start from").press("Enter")
    screen.wait("validation loss", "Before and after", "top1").press("Enter").wait("now tags with")
    assert (ktlab.folder / "trained-1.tagger").exists()
    screen.act("export").wait("bank-reviewed.xlsx").press("^U").type("bank-reviewed.csv")
    screen.press("Enter").wait("Saved")
    assert ",chicken_rabbit,,corrected," in (ktlab.folder / "bank-reviewed.csv").read_text()


def test_it_follows_what_others_do(ktlab, desk):
    screen = desk().wait("Question wrong").press("Space").wait("Correct the labels")
    ktlab("bank", "delete", "b", "--yes")
    screen.press("Enter").wait("has been deleted").press("Esc").wait("No questions to review yet")
    ktlab("bank", "add", "other", "a \x1b[2J question")
    screen.wait("0 of 1 reviewed", "[2J question").quit()


def test_read_only_ranks_and_decides_nothing(ktlab, desk):
    desk("--read-only").wait("Question wrong").press("Enter").wait("open read-only").quit()
    assert history(ktlab, "action") == []


def test_the_queue_and_its_figures_are_the_verbs(ktlab, desk):
    screen = desk(size=(200, 60)).wait("Question wrong")
    rows = ktlab.json("review", "queue", "b")
    shown = re.findall(r" (\d+)% +(\d\.\d\d)\b", screen.text)
    assert [int(sure) for sure, _ in shown] == [round(100 * row["sure"]) for row in rows]
    assert [float(doubt) for _, doubt in shown] == pytest.approx(
        [row["score"] for row in rows], abs=0.0056
    )


def test_search_then_edit_and_decide_on_all_that_it_finds(ktlab, desk):
    found = [row["id"] for row in ktlab.json("bank", "search", "b", "多少")]
    screen = desk().wait("Question wrong").press("^F").type("term:nothing").press("Enter")
    screen.wait("names no term").press("^U").type("多少").press("Enter").wait("found by: 多少")
    screen.wait("[all]")
    screen.press("^E").wait("Edit the text").type("（改）").press("^S").wait("册？（改）")
    screen.act("add to all").type("grazing").press("Enter").wait(f"all {len(found)} listed")
    screen.press("y").wait(f"{len(found)} of 41 reviewed")
    assert [row["id"] for row in ktlab.json("bank", "search", "b", "term:grazing")] == found
    screen.press("Backspace").wait("0 of 41 reviewed", f"on {len(found)} questions")


def test_a_tree_is_counted_changed_and_searched_in_the_picker(ktlab, workbench):
    rows = "text,categories\n1/2+1/3=?,Number > Fractions\n0.5 times 4,Number > Decimals\n"
    ktlab("bank", "import", ktlab.write("b.csv", rows), "--name", "b")
    screen = workbench().press("F8").wait("0 of 2 reviewed").press("!")
    for row in ktlab.json("bank", "terms", "b"):
        screen.wait(re.compile(f"{row['name']} +Categories +{row['questions']} +{row['own']}"))
    screen.press("Enter", "Down", "Enter").type("Ratio").press("Enter").wait(
        re.compile("Ratio +Cat")
    )
    screen.press("Down", "Enter", "End", "Enter").type("Ratio").press("Enter")
    screen.wait(re.compile("Ratio +Categories +1"))
    assert not re.search("Fractions +Categories", screen.text)
    screen.press("Backspace").wait(re.compile("Fractions +Categories +1")).press("Esc")
    screen.wait_until(lambda: "Ranking" not in screen.text and "Loading" not in screen.text)
    screen.press("Space", "/").type("rat").wait("Ratio (Number)").press("Enter", "Enter").wait(
        "1 corrected"
    )
    assert "Number > Ratio" in history(ktlab, "categories")[0][0]
