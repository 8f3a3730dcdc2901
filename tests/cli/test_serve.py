"""The live model."""

import itertools
import json
import subprocess
from contextlib import contextmanager

import pytest


@pytest.fixture(autouse=True)
def school(ktlab):
    ktlab("simulate", "--students", 60, "--answers", 30, "--questions", 40, "--output", "s.csv")
    ktlab("import", "s.csv", "--name", "school")


def serve(ktlab, requests, *options):
    lines = "".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in requests)
    replies = ktlab("serve", "school", *options, stdin=lines).splitlines()
    assert len(replies) == len(requests)
    return [json.loads(reply) for reply in replies]


@contextmanager
def server(ktlab):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([ktlab.program, "serve", "school"], env=ktlab.env, **pipes) as process:

        def ask(op, **fields):
            print(json.dumps({"op": op, **fields}), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask
        process.kill()


def stored(ktlab, student):
    rows = ktlab.json("dataset", "responses", "school")
    return [row for row in rows if row["student"] == student]


@pytest.mark.parametrize("model", ["evidence-irt", "dkt", "sakt"])
def test_chances_equal_predicts_with_new_students_and_questions(ktlab, model):
    ktlab("train", "school", "--model", model, "--run", "r", "--epochs", 2)
    questions = [("q3", ""), ("new", "c2;c9"), ("x", "unheard")] * 2
    rows = [
        {"student": student, "question": question, "concepts": concepts, "time": 1.8e9 + 900 * i}
        for i, (question, concepts) in enumerate(questions)
        for student in ("s5", "newcomer")
    ]
    requests = [{"op": "chance", "student": "s5", "question": "new"}]
    for i, row in enumerate(rows):
        requests += [{"op": "chance", **row}, {"op": "answer", "correct": i % 3 > 0, **row}]
    served = [reply["p"] for reply in serve(ktlab, requests, "--run", "r")[1::2]]
    ktlab("dataset", "export", "school", "--output", "all.csv")
    ktlab("import", "all.csv", "--name", "all")
    predicted = ktlab.json("predict", "r", "--dataset", "all", "--split", "all")
    for student, chances in ("s5", served[::2]), ("newcomer", served[1::2]):
        expected = [row["p"] for row in predicted if row["student"] == student][-6:]
        assert chances[-len(expected) :] == pytest.approx(expected, abs=1e-4)


def test_a_late_answer_takes_its_place_in_time(ktlab):
    ktlab("train", "school", "--run", "r", "--epochs", 1)
    chance = {"op": "chance", "student": "s1", "question": "q2"}
    late = {**chance, "op": "answer", "correct": 0, "time": 1725300000}
    before, _, after = serve(ktlab, [chance, late, chance], "--run", "r")
    assert before != after == serve(ktlab, [chance], "--run", "r")[0]


def test_mastery_and_chances_are_the_verbs(ktlab):
    asked = [{"op": "mastery", "student": "s7"}, {"op": "next", "student": "s7"}]
    mastery, task = serve(ktlab, asked)
    rows = [row for row in ktlab.json("student", "mastery", "school", "s7") if row["answers"]]
    for key in "concept", "mastery", "low", "high", "answers":
        assert [row[key] for row in mastery["mastery"]] == [row[key] for row in rows]
    assert task["concept"] == rows[0]["concept"]
    explained = ktlab.json("student", "explain", "school", "s7", task["question"])
    assert task["p"] == pytest.approx(explained[0]["p"], abs=1e-4)


def test_a_new_student_is_led_on_and_is_not_stored_by_asking(ktlab):
    with server(ktlab) as ask:
        assert ask("mastery", student="new") == {"mastery": []}
        first = ask("next", student="new")
        assert not stored(ktlab, "new")
        concepts = []
        for _ in range(30):
            task = ask("next", student="new")
            concepts.append(task["concept"])
            assert ask("answer", student="new", question=task["question"], correct=1)["ok"]
        assert concepts[:3] == [first["concept"]] * 3 and len(set(concepts)) > 1
    assert len(stored(ktlab, "new")) == 30  # it was killed


def test_it_follows_another_writer(ktlab):
    with server(ktlab) as ask:
        assert ask("answer", student="s1", question="q1", correct=1)["ok"]
        ktlab("dataset", "forget", "school", "s1", "--yes")
        assert ask("mastery", student="s1") == {"mastery": []}
        assert "error" in ask("answer", student="s1", question="q1", correct=1)
        assert ask("answer", student="s2", question="q1", correct=1)["ok"]
    assert not stored(ktlab, "s1")


def test_each_kind_of_mark_is_stored(ktlab):
    marks = [
        {"points": 2, "maximum": 5, "duration": 12.5, "hints": 1, "attempts": 2},
        {"choice": "b", "key": "B", "time": "2026-09-18T10:30", "colour": "red"},
    ]
    asked = [{"op": "answer", "student": 7, "question": f"n{i}", **m} for i, m in enumerate(marks)]
    assert serve(ktlab, asked) == [
        {"ok": True, "correct": 0},
        {"ok": True, "correct": 1, "ignored": ["colour"]},
    ]
    ktlab("dataset", "export", "school", "--output", "all.jsonl")
    rows = map(json.loads, (ktlab.folder / "all.jsonl").read_text().splitlines())
    first, second = [row for row in rows if row["student"] == "7"]
    assert {key: first[key] for key in marks[0]} == marks[0] and second["choice"] == "B"


def test_a_bad_line_gets_an_error_and_the_next_is_served(ktlab):
    answer = {"op": "answer", "student": "z", "question": "q1"}
    bad = ["", "[1]", '{"op":', '{"op":"chance"} x', "x" * 100000, {"op": "chance", "student": "z"}]
    bad += [answer, {**answer, "op": "delete"}, {**answer, "correct": 1, "student": 10**18}]
    faults = [{"correct": 0.5}, {"correct": "maybe"}, {"points": 3}, {"points": 6, "maximum": 5}]
    bad += [{**answer, **fault} for fault in faults]
    bad += [{**answer, "correct": 1, **x} for x in ({"time": "01/02/2026"}, {"hints": -1})]
    *errors, good = serve(ktlab, [*bad, {**answer, "correct": True}])
    assert [set(reply) for reply in errors] == [{"error"}] * len(bad) and good["ok"]
    assert len(stored(ktlab, "z")) == 1
    assert "error" in serve(ktlab, [{**answer, "correct": 1}], "--read-only")[0]


def test_an_untimed_answer_is_the_latest_though_the_file_had_the_newest_first(ktlab):
    head, *rows = (ktlab.folder / "s.csv").read_text().splitlines()
    ktlab("dataset", "delete", "school", "--yes")
    ktlab("import", ktlab.write("s.csv", "\n".join([head, *rows[::-1]])), "--name", "school")
    ktlab("train", "school", "--run", "r", "--epochs", 1)
    asked = {"op": "chance", "student": "s1", "question": "fresh"}
    p = serve(ktlab, [asked, {**asked, "op": "answer", "correct": 1}], "--run", "r")[0]["p"]
    rows = ktlab.json("predict", "r", "--split", "all")
    last = [row for row in rows if row["student"] == "s1"][-1]
    assert (last["question"], last["p"]) == ("fresh", pytest.approx(p, abs=1e-4))


def test_merged_students_and_renamed_concepts_keep_their_old_names(ktlab):
    ktlab("dataset", "merge-students", "school", "s1", "s2")
    ktlab("dataset", "rename-concept", "school", "c2", "sums")
    answer = {"op": "answer", "student": "s1", "question": "n", "concepts": "c2;sums", "correct": 1}
    asked = [{"op": "mastery", "student": student} for student in ("s1", " s2 ")]
    _, old, new = serve(ktlab, [answer, *asked])
    counts = {row["concept"]: row["answers"] for row in old["mastery"]}
    rows = ktlab.json("student", "mastery", "school", "s2")
    assert old == new
    assert counts == {row["concept"]: row["answers"] for row in rows if row["answers"]}


def test_nothing_that_was_sent_is_dropped_without_a_word(ktlab):
    answer = {"op": "answer", "student": "z", "question": "n", "correct": 1, "concepts": ["a", "b"]}
    twice = json.dumps(answer)[:-1] + ', "correct": 0}'
    bad = [twice, *(answer | x for x in ({"duration": {"ms": 5}}, {"time": [1]}, {"hints": 1e99}))]
    assert [set(reply) for reply in serve(ktlab, bad)] == [{"error"}] * len(bad)
    replies = serve(ktlab, [{**answer, "concepts": names} for names in ("a;b", "b;a", "a", "a;c")])
    assert [reply.get("ignored") for reply in replies] == [None, None, ["concepts"], ["concepts"]]


def test_a_question_that_was_just_missed_does_not_come_straight_back(ktlab):
    with server(ktlab) as ask:
        asked = []
        for _ in range(8):
            asked.append(ask("next", student="new")["question"])
            ask("answer", student="new", question=asked[-1], correct=0)
    assert all(a != b for a, b in itertools.pairwise(asked))
