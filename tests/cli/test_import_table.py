"""Long tables: containers, values, repeated rows, companions, and failing cleanly."""

import gzip
import resource
import signal
import subprocess
import time

import pytest
from cli.datasets import answers, concepts, counts, load, query, refusal

LONG = 2_000_000
HEADER = "student,question,concepts,correct\n"
TIMED = "student,question,concepts,correct,time\n"
PLAIN = HEADER + "007,q1,分数;a\\;b,1\n7,q2,,0\n"


@pytest.mark.parametrize(
    "content, options",
    [
        ("\ufeff" + PLAIN.replace("\n", "\r\n"), []),
        (PLAIN.replace(",", "\t").rstrip(), []),
        ("My log\n\n" + PLAIN + ",,,\nExported by hand\n", []),
        (gzip.compress(PLAIN.encode(), mtime=0), []),
        (PLAIN.encode("gb18030"), ["--encoding", "GB18030"]),
        (PLAIN.encode("utf-16"), ["--encoding", "UTF-16"]),
        (PLAIN.replace(HEADER, "who,what,about,ok\n"), ["--map", "student=who,question=What",
                                                       "--map", "concepts=3,correct=ok"]),
        (PLAIN.replace(HEADER, ""), ["--map", "student=1,question=2,concepts=3,correct=4"]),
        ('{"student":"007","question":"q1","concepts":["分数","a;b"],"correct":true}\n'
         '{"correct":0,"question":"q2","student":7}\n', []),
    ],
)  # fmt: skip
def test_containers(ktlab, content, options):
    load(ktlab, content, *options)
    assert answers(ktlab) == [("007", "q1", 1), ("7", "q2", 0)]
    assert concepts(ktlab) == {"q1": ["分数", "a;b"], "q2": []}


def test_standard_input_can_be_read_twice(ktlab):
    text = TIMED + "s,a,,1,01/02/2026\ns,b,,1,13/02/2026\n"
    ktlab("import", "-", "--name", "d", stdin=text)
    assert answers(ktlab, "date(time, 'unixepoch')") == [("2026-02-01",), ("2026-02-13",)]


def test_marks(ktlab):
    marks = {"TRUE": 1, "false": 0, "√": 1, "×": 0, "对": 1, "错": 0, "1.0": 1, "3/5": 1, "59%": 0}
    blanks = ["", "缺考", "-", "N/A", "absent"]
    report = load(ktlab, HEADER + "".join(f"s,{n},,{m}\n" for n, m in enumerate([*marks, *blanks])))
    assert answers(ktlab, "correct") == [(value,) for value in marks.values()]
    assert report["blank"] == len(blanks)


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-09-17 14:30",
        "2026-09-17T22:30:00+08:00",
        "2026/9/17 下午2:30",
        "2026年9月17日 14时30分",
        "9/17/2026 2:30 PM",
        "17.09.2026 14:30",
        '"Thursday, 17 September 2026, 2:30 PM"',
        "20260917143000",
        "46282.60416666667",
        "1789655400",
        "1789655400000",
    ],
)
def test_dates(ktlab, spelling):
    load(ktlab, f"{TIMED}s,q,,1,{spelling}\n")
    assert answers(ktlab, "time") == [(1789655400,)]


def test_date_and_time_of_day_in_two_columns(ktlab):
    load(ktlab, "student,question,correct,date,time\ns,q,1,2026-09-17,14:30\n")
    assert answers(ktlab, "time") == [(1789655400,)]


def test_students_are_put_in_time_order(ktlab):
    load(ktlab, TIMED + "s,a,,1,2026-09-03\nt,a,,1,2026-09-01\ns,b,,0,2026-09-02\ns,c,,0,\n")
    assert (
        ktlab.csv("dataset", "export", "d", "--format", "pykt")[0]["questions"]
        == "1,2,0" + ",-1" * 197
    )


def test_one_answer_under_several_concepts_is_merged_and_attempts_stay(ktlab):
    rows = "s,q,a,1\ns,q,b,1\ns,q,a,1\ns,q,b,1\ns,r,a,0\ns,r,a,0\ns,p,a,0\ns,p,b,1\n"
    assert counts(load(ktlab, HEADER + rows), "merged responses") == (2, 6)
    assert concepts(ktlab)["q"] == ["a", "b"]


def test_rows_sorted_by_concept_are_merged_by_time(ktlab):
    rows = "s,q,a,1,10\ns,r,a,0,10\nt,q,a,1,10\ns,q,a,1,20\ns,q,b,1,10\nt,q,b,1,10\ns,q,b,1,20\n"
    assert load(ktlab, TIMED + rows)["merged"] == 3
    assert answers(ktlab) == [("s", "q", 1), ("s", "r", 0), ("s", "q", 1), ("t", "q", 1)]


def test_concepts_as_programs_list_them(ktlab):
    load(ktlab, "user_id,item_id,skill,correct\n1,a,\"['x', 'y']\",1\n1,b,3_4,1\n1,c,NA,1\n")
    assert concepts(ktlab) == {"a": ["x", "y"], "b": ["3", "4"], "c": []}


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "the file is empty"),
        (HEADER, "holds no answers"),
        ("student,question,concepts\ns,q,a\n", "--map correct=COLUMN"),
        ("student,concepts,ok\ns,a,1\n", "--map correct=COLUMN"),
        ("who,question,correct\ns,q,1\n", "--map student=COLUMN"),
        (HEADER + "s,q,a,1\ns,q,a,maybe\n", "line 3, column correct: 'maybe' is not a mark"),
        (HEADER + "s,q,a,2\n", "has no maximum"),
        (HEADER + "s,q,a,1\ns,q", "cut short"),
        (HEADER + "s,q,a\ns,q,a,1\n", "line 2: the row has 3 cells"),
        (HEADER + "s,q,a,1,0\n", "5 cells"),
        (HEADER + ",q,a,1\n", "names no student"),
        (HEADER + "2.02E+11,q,a,1\n", "has rounded the id"),
        (HEADER + "s,,a,1\ns,q,a,1\n", "line 2: the row names no question"),
        (HEADER + 's,q,"a,1\n', "none closes it"),
        (TIMED + "s,q,a,1,01/02/2026\n", "--dates day-first"),
        (TIMED + "s,q,a,1,2026-02-30\n", "is not a date"),
        ("student,question,correct,fold\ns,q,1,0\ns,r,1,1\n", "in fold 0 and in fold 1"),
        (PLAIN.encode("gb18030"), "line 2: the text is not UTF-8; name its encoding with --enc"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "damaged or cut short"),
        ('{"student":' + "[" * 99, "nested"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_bad_input_is_named_and_changes_nothing(ktlab, content, message):
    assert message in refusal(ktlab, content)


def test_limits(ktlab):
    assert "longer than 16 MB" in refusal(ktlab, HEADER + "x" * (17 << 20))
    assert "more than 1048576 columns" in refusal(ktlab, "a," * (1 << 21))
    listed = ";".join(map(str, range(300)))
    assert "more than 256 concepts" in refusal(ktlab, f"{HEADER}s,q,{listed},1\n")


def test_companions(ktlab):
    ktlab.write("bank.csv", "id,question,skills,type\nq2,Why?,c,open\nq9,Unasked,d,open\n")
    ktlab.write("class.csv", "学号,姓名,班级\n007,甲,一班\n8,乙,一班\n")
    load(ktlab, PLAIN, "--questions", "bank.csv")
    ktlab("import", "--name", "d", "--append", "--students", "class.csv")
    assert answers(ktlab, "student, name, class") == [("007", "甲", "一班"), ("7", None, None)]
    assert ktlab.csv("dataset", "export", "d", "--format", "questions")[1:] == [
        {"question": "q2", "text": "Why?", "concepts": "c", "type": "open"}
    ]
    ktlab.write("bank.csv", "question,text\nz,Other\n")
    assert "none of the bank's ids" in refusal(ktlab, PLAIN, "--questions", "bank.csv", name="e")


def test_appending_a_grown_log_adds_only_what_is_new(ktlab):
    load(ktlab, TIMED + "s,q,a,1,10\ns,q,a,0,20\n")
    grown = TIMED + "s,q,a,0,20\ns,q,a,0,20\ns,q,a,1,30\n"
    assert counts(load(ktlab, grown, "--append"), "repeated added responses") == (1, 2, 4)
    regraded = TIMED + "s,q,a,0,10\n"
    assert "s, q: 1 becomes 0" in refusal(ktlab, regraded, "--append")
    load(ktlab, regraded, "--append", "--yes")
    assert answers(ktlab, "time, correct") == [(10, 0), (20, 0), (20, 0), (30, 1)]


def test_untimed_rows_are_new_attempts_unless_the_file_repeats_them_all(ktlab):
    load(ktlab, HEADER + "s,q,a,1\nt,q,a,0\n")
    assert load(ktlab, HEADER + "s,q,a,1\ns,r,a,1\nt,q,a,0\n", "--append")["added"] == 1
    assert load(ktlab, HEADER + "t,q,a,0\n", "--append")["added"] == 1


def test_preview_stores_nothing(ktlab):
    shown = ktlab("import", ktlab.write("f.csv", PLAIN), "--preview")
    assert "hold 2 responses" in shown and "分数" in shown
    assert not ktlab.db.exists()


def long_import(ktlab, **options):
    load(ktlab, PLAIN)
    ktlab.write("long.csv", HEADER + "s,q,a,1\n" * LONG)
    command = [ktlab.program, "import", "long.csv", "--name", "d", "--append"]
    return subprocess.Popen(
        command, env=ktlab.env, cwd=ktlab.folder, stderr=subprocess.PIPE, text=True, **options
    )


def wait_for_hidden_rows(ktlab):
    while query(ktlab, "SELECT max(id) >> 32 FROM responses") == [(1,)]:
        time.sleep(0.002)


def assert_untouched_and_swept(ktlab):
    assert ktlab.json("datasets")[0]["responses"] == len(answers(ktlab)) == 2
    assert query(ktlab, "SELECT count(*) FROM responses") == [(2,)]
    assert query(ktlab, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_import_leaves_nothing(ktlab, how):
    process = long_import(ktlab)
    wait_for_hidden_rows(ktlab)
    process.send_signal(how)
    process.communicate()
    assert process.returncode
    assert_untouched_and_swept(ktlab)


def test_a_full_disk_leaves_nothing(ktlab):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    process = long_import(ktlab, preexec_fn=fill_disk)
    assert "space" in process.communicate()[1]
    assert_untouched_and_swept(ktlab)


def test_spellings_of_a_concept_are_one_concept(ktlab):
    names = ["Café ratio", "CAFE\u0301 RATIO", "Ｃafé  ratio.", "x", "X"]
    report = load(ktlab, HEADER + "".join(f"s,{n},{name},1\n" for n, name in enumerate(names)))
    assert list(concepts(ktlab).values()) == [["Café ratio"]] * 3 + [["x"], ["X"]]
    assert "is read as 'Café ratio'" in report["report"]


def test_another_test_with_the_same_numbers_is_not_mixed_in_silently(ktlab):
    load(ktlab, HEADER + "s,1,area,1\n")
    assert "Is it the same question?" in refusal(ktlab, HEADER + "s,1,ratio,0\n", "--append")
    load(ktlab, HEADER + "s,1,ratio,0\n", "--append", "--assessment", "week 2")
    assert concepts(ktlab) == {"1": ["area"], "week 2 / 1": ["ratio"]}


def test_an_import_goes_on_around_another(ktlab):
    process = long_import(ktlab)
    wait_for_hidden_rows(ktlab)
    load(ktlab, PLAIN, name="other")
    assert not process.communicate()[1]
    assert [dataset["responses"] for dataset in ktlab.json("datasets")] == [LONG + 2, 2]
    assert query(ktlab, "SELECT count(*) FROM answers WHERE dataset = 'd'") == [(LONG + 2,)]
