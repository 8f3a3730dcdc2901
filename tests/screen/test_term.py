"""The Class and Student panes on a term of tests: its truths, and the verbs' figures."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import Ktlab


@pytest.fixture(scope="session")
def imported_term(tmp_path_factory):
    builder = Ktlab(tmp_path_factory.mktemp("term"))
    for week, path in enumerate(sorted((Path(__file__).parent / "term").glob("*.xlsx"))):
        builder("import", path, "--name", "term", *["--append"] * bool(week))
    return builder.db


@pytest.fixture(autouse=True)
def term(ktlab, imported_term):
    shutil.copy(imported_term, ktlab.db)


def row(*cells):
    parts = [c.pattern if isinstance(c, re.Pattern) else re.escape(str(c)) for c in cells]
    return re.compile(" +".join(parts) + r"(?![\d.])")


def whole(share):
    """In 100, of a share that a verb has already rounded to four decimals."""
    return re.compile(f"({100 * share - 0.005:.0f}|{100 * share + 0.005:.0f})")


def percent(share):
    return f"{100 * share:.0f}%"


def test_every_truth_is_within_three_keys_in_chinese(workbench):
    def after(*keys):
        screen = workbench("--lang", "zh").press("3").wait("优秀率")
        for key, sign in keys:
            screen.press(key).wait(sign)
        return screen

    alerts = ("Tab", "人均失分"), ("Tab", "答案有误")
    after(*alerts).wait(
        row("答案有误", "全体", "期中考试 / 3", "163/177"),
        row("全面下滑", "冯下滑", "五(1)班", "88% → 6%"),
        row("经常缺考", "常请假", "五(1)班", "10/12"),
        row("单项短板", "田偏科", "五(1)班", "简易方程", "8/95"),
        "163 人选了 B",
    )
    after(*alerts, ("End", "进步明显")).wait(
        row("只有一项强", "齐专长", "五(1)班", "多边形面积", "72/72"),
        row("新转入", "辛转来", "五(1)班", "第8周补测"),
        row("全班提高", "五(3)班", "小数除法", "33% → 75%"),
        row("进步明显", "钱进步"),
    )
    screen = after(("BackTab", "热力图]"), ("BackTab", "掌握度"), ("除", "小数除法：得分率"))
    screen.wait(re.compile(r"五\(3\)班 +31 +35 +32 +73 +77 +77 +\d\d"))
    today = {
        number: int(x) for number, x in re.findall(r"五\((\d)\)班[ \d]+ (\d\d) │", screen.text)
    }
    assert len(today) == 4 and max(today, key=today.get) == "3"
    after(("4", "最近的错题"), ("/", "张伟 50107")).wait("张伟 50108")
    after(("5", "没有聚类"))


@pytest.mark.parametrize("look", ["ascii", "zh-160x50"], indirect=True)
def test_every_view_in_other_looks(workbench, look):
    screen = workbench(*look.options, size=look.size).press("3").wait(look("excellent"), "田偏科")
    for sign in "worth", "lone gap", "needs", "Weakest concepts", "average":
        screen.press("Tab").wait(look(sign))
    screen.press("4").wait(look("Wrong lately"), look("theta-beta"), "11-27").quit()


def test_results_are_the_verbs(ktlab, workbench):
    screen = workbench().press("3").wait("excellent").press("[").wait("第11周周测")
    chosen = "term", "--test", "第11周周测"
    for r in ktlab.json("class", "tests", *chosen) + ktlab.json(
        "class", "tests", *chosen, "--together"
    ):
        figures = f"{r['mean']:.1f}", f"{r['deviation']:.1f}", f"{r['highest']:g}"
        rates = percent(r["passed"]), percent(r["excellent"])
        bands = [r[f"from_{start}"] for start in (0, 40, 60, 70, 85)]
        screen.wait(row(r["class"] or "everyone", r["students"], *figures, *rates, *bands))
    screen.press("c").type("(2)").press("Enter").wait("overall")
    scores = ktlab.json("class", "scores", *chosen, "--class", "五(2)班")
    for r in scores[:8]:
        moves = [f"{n:+d}" if n else 0 for n in (round(100 * r["change"]), r["class_rank_gain"])]
        marks = f"{r['points']:g}", percent(r["share"])
        screen.wait(row(r["class_rank"], r["name"], r["class"], *marks, *moves, r["rank"]))
    screen.press("e", "^U").type("scores.csv").press("Enter").wait("Saved").quit()
    printed = ktlab("class", "scores", *chosen, "--class", "五(2)班", "--as", "csv")
    assert (ktlab.folder / "scores.csv").read_text("utf-8-sig").split() == printed.split()


def test_the_lesson_is_the_verbs_and_one_key_fixes_a_wrong_key(ktlab, workbench):
    screen = workbench().press("3", "Tab", "Tab").wait("wrong key").press("Enter")
    screen.wait("Press a to make it B", re.compile(r"\? B \S+ +163 +黄泽宇"))
    for r in ktlab.json("class", "lesson", "term", "--test", "期中考试")[:8]:
        number, worth = r["question"].split(" / ")[1], f"{r['full_marks']:g}"
        screen.wait(row(number, r["concepts"], worth, f"{r['lost']:.2f}", f"{r['facility']:.2f}"))

    def mean():
        return ktlab.json("class", "tests", "term", "--test", "期中考试", "--together")[0]["mean"]

    before = mean()
    screen.press("a").wait("u takes it back").wait_gone("wrong key")
    assert mean() - before == pytest.approx(2 * (163 - 12) / 177, abs=1e-3)
    screen.press("u").wait("wrong key: B?").quit()
    assert mean() == before


def test_alerts_groups_and_curves_are_the_verbs(ktlab, workbench):
    screen = workbench(size=(150, 50)).press("3", "Tab", "Tab")
    alerts = ktlab.json("class", "alerts", "term")
    screen.wait(*(alert["reason"][:60] for alert in alerts))
    assert len(alerts) <= 30
    screen.press("Tab")
    members = {}
    for r in ktlab.json("class", "groups", "term"):
        name = r["name"] + f" {r['student']}" * (r["name"] == "张伟")
        members.setdefault(r["group"], []).append(name)
    screen.wait(*(", ".join(names) for names in members.values()))
    screen.press("Tab").wait("Weakest concepts").type("方程").press("Tab", "BackTab")
    points = ktlab.json("class", "progress", "term", "--concept", "简易方程", "--class", "五(4)班")
    (today,) = [
        whole(r["mastery"])
        for r in ktlab.json("class", "summary", "term", "--class", "五(4)班")
        if r["concept"] == "简易方程"
    ]
    for key, column in ("", "share"), ("m", "mastery"):
        screen.type(key).wait(row("五(4)班", *(whole(p[column]) for p in points), today))


def test_a_student_is_as_the_verbs_say(ktlab, workbench):
    screen = workbench().press("3", "Tab", "Tab").wait("collapse").press("Down", "Enter")
    tests = ktlab.json("student", "tests", "term", "50104")
    screen.wait(
        f"冯下滑, 五(1)班: 3/47 in 第12周周测, rank {tests[-1]['class_rank']} of 44",
        row("marks", *(percent(r["points"] / r["maximum"]) for r in tests)),
        row("class", *(percent(r["class_mean"] / r["maximum"]) for r in tests)),
    )
    for r in ktlab.json("student", "mastery", "term", "50104")[:5]:
        marks = f"{r['points']:g}/{r['possible']:g}"
        screen.wait(re.compile(rf"{r['concept']} +\S+ +{whole(r['mastery']).pattern}\?? +{marks}"))
    mistakes = ktlab.json("student", "mistakes", "term", "50104")
    screen.press("Left", "Tab")
    for r in mistakes[:3]:
        options = ktlab.json("class", "options", "term", "--class", "五(1)班")
        (same,) = [
            o for o in options if (o["question"], o["option"]) == (r["question"], r["choice"])
        ]
        before = "--after", 145  # the answers before the last test's ten
        p = ktlab.json("student", "explain", "term", "50104", r["question"], *before)[0]["p"]
        screen.wait(
            "Concepts after 第12周周测",
            "4/72",
            f"0/2 {r['choice']}, as {same['students'] - 1} did",
            re.compile(f"Expected {whole(p).pattern}%"),
            f"the class got {percent(r['class_facility'])}",
        ).press("Down")
    screen.press("Left").wait("in 第11周周测", "Concepts after 第11周周测")
    screen.press("Right", "Right").wait("Concepts, the weakest first").quit()


def test_each_heading_stands_over_its_own_column(ktlab, workbench):
    screen = workbench().press("3", "BackTab").wait("average", "concepts 1-8 of 8")
    bottom = screen.find("average")[1]
    columns = zip(*(line.split("│")[2:-1] for line in screen.lines[3:bottom]), strict=True)
    headings = ["".join(parts).replace(" ", "") for parts in columns]
    summary = ktlab.json("class", "summary", "term")
    assert headings == [r["concept"] for r in summary]
    screen.wait(row("average", *(whole(r["mastery"]) for r in summary)))


def test_hidden_names_stay_hidden_in_every_view(workbench):
    screen = workbench(size=(100, 60)).press("3").wait("田偏科").press("H", "End")
    steps = [("", "absent"), ("\t", "no marks"), ("\r", "infit"), ("\x1b", "q quit")]
    steps += [("\t", "lone gap"), ("\t", "needs"), ("4", "Wrong lately")]
    for keys, sign in steps:
        screen.type(keys).wait(sign, re.compile(r"Student \d"))
        assert not re.search(r"[冯常田张黄]|50\d\d\d", screen.text)
