"""`ktlab tag`, the `tagger` verbs, and the data that the shipped model is made from."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from statistics import mean

import pytest
from conftest import ROOT

sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "data" / "recipe"))
import equations  # noqa: E402
import sources  # noqa: E402

TAXONOMY = json.loads((ROOT / "data" / "taxonomy.json").read_text())
TRAIN = "一列火车每小时行85千米，行了全程的3/4用了6小时，全程长多少千米？"
HENS = "院子里有鸡和兔共23只，数一数共有62条腿，兔有多少只？"
TOPICS = {
    "bread": "flour yeast dough crust loaf knead",
    "fish": "salmon trout fillet scales cod bones",
    "tea": "kettle leaves steep oolong teapot brew",
}


def tag(ktlab, texts, *options):
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    return ktlab.json("tag", *options, stdin=lines)


def best(ktlab, texts, *options):
    return [row["categories"][0] for row in tag(ktlab, texts, *options)]


def kitchen(count=45):
    draw = random.Random(1)
    topics = [*TOPICS] * (count // 3)
    return [(" ".join(draw.sample(TOPICS[topic].split(), 3)), topic) for topic in topics]


def as_csv(rows):
    return "text,categories\n" + "".join(f"{text},{topic}\n" for text, topic in rows)


def train(ktlab, path, *options, output="own.tagger"):
    ktlab("tagger", "train", path, "--output", output, "--force", *options)
    return ktlab.folder / output


@pytest.fixture
def own(ktlab):
    return train(ktlab, ktlab.write("kitchen.csv", as_csv(kitchen())))


def test_the_shipped_model_judges_plain_cases(ktlab):
    cases = {
        HENS: "awp",
        "小明有12个苹果，平均分给3个朋友，每人分到几个？": "awp",
        "Mia had 31 stickers and gave 12 to Leo. How many stickers does she have left?": "awp",
        "明天上海会下雨吗": "not_math",
        "已知函数f(x)=x²-4x+1，求f(x)的单调区间。": "beyond_primary",
        "如图，求涂色部分的面积是多少平方厘米。": "needs_figure",
        "计算：37×25×4": "no_scenario",
        "小红带了50元，想买3本18元的书，够不够？": "not_numeric",
        "53个同学去划船，每条船坐6人，至少要租几条船？": "remainder",
        "7个同学每两人通一次电话，一共有多少种不同的通话组合？": "not_arithmetic",
    }
    rows = tag(ktlab, cases)
    assert [row["verdict"] for row in rows] == [*cases.values()]
    assert rows[0]["categories"] == ["chicken_rabbit"]
    assert set(rows[1]["labels"]) == {"mul_div", "one_step", "multi_by_one_digit"}


def test_a_number_that_only_counts_the_parties_is_not_a_given_number(ktlab):
    texts = [
        "Two boats are 96 km apart and sail towards each other at 18 km/h and 14 km/h. "
        "How many hours pass before they meet?",
        "甲乙两车相距360千米，相向而行，每小时分别行50千米和40千米，几小时后相遇？",
    ]
    for text, row in zip(texts, tag(ktlab, texts), strict=True):
        assert "multi_digit" in row["labels"], text


def but_for_form(row):
    forms = {term["id"]: None for term in TAXONOMY["forms"]}
    return row | {"form": None, "probabilities": row["probabilities"] | forms}


def test_how_a_question_was_pasted_changes_no_probability(ktlab):
    wide = {c: c + 0xFEE0 for c in range(ord("!"), ord("~"))}
    pastes = [
        TRAIN.translate(wide),
        TRAIN.replace("一", "⼀").replace("火", "⽕").replace("车", "⻋").replace("米", "⽶"),
        TRAIN.replace("3/4", r"$\frac{3}{4}$").replace("85千米", r"$$85\text{km}$$"),
        TRAIN.replace("85", "八十五").replace("3/4", "四分之三").replace("6", "六"),
        "17. " + TRAIN,
        "例2：" + TRAIN,
        "（4分）" + TRAIN,
        TRAIN + "（ ）\nA. 680  B. 510  C. 340  D. 720",
        TRAIN.replace("小时", "小\n时").replace("全程", " 全 程\r\n"),
    ]
    plain, *others = tag(ktlab, [TRAIN, *pastes], "--all")
    assert "travel" in plain["categories"]
    for paste, row in zip(pastes, others, strict=True):
        has_options = "A. 680" in paste
        assert row["form"] == ("choice" if has_options else "word_problem")
        assert row == plain or (has_options and but_for_form(row) == but_for_form(plain)), paste


def test_every_sub_question_must_be_a_word_problem(ktlab):
    stem = "商店里每个书包45元，每支钢笔12元。(1)买3个书包要多少元？"
    good, bad = tag(ktlab, [stem + "(2)书包比钢笔贵多少元？", stem + "(2)带50元买5支钢笔够吗？"])
    assert [part["verdict"] for part in good["parts"]] == ["awp", "awp"]
    assert [part["verdict"] for part in bad["parts"]] == ["awp", "not_numeric"]
    assert (good["verdict"], bad["verdict"], bad["labels"]) == ("awp", "not_numeric", [])


def test_results_obey_the_standard_on_muddled_texts(ktlab):
    draw = random.Random(0)
    texts = [row.text for row in sources.corpus_rows([])]
    muddled = [draw.choice(texts)[:20] + draw.choice(texts)[-20:] for _ in range(1500)]
    rows = tag(ktlab, muddled, "--all", "--threads", 3)
    assert rows == tag(ktlab, muddled, "--all", "--threads", 1)
    groups = {term["id"]: term.get("group", term["id"]) for term in TAXONOMY["labels"]}
    for row in rows:
        assert len({groups[label] for label in row["labels"]}) == len(row["labels"])
        assert "basic" not in row["categories"] or row["categories"] == ["basic"]
        assert row["verdict"] == "awp" or not row["labels"]
        verdicts = [row["probabilities"][term["id"]] for term in TAXONOMY["verdicts"]]
        assert sum(verdicts) == pytest.approx(1, abs=0.005)


def test_a_bad_line_does_not_lose_the_others(ktlab):
    lines = [HENS.encode(), b"", b"\xff\xfe", b"9" * 40000, b'{"text": ', HENS.encode()]
    done = ktlab.run("tag", "--json", stdin=b"\n".join(lines))
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["verdict"] for row in rows] == ["awp", None, None, None, None, "awp"]
    assert "error" not in rows[1]
    for row, cause in zip(rows[2:5], ["not UTF-8", "longer than 32768", "JSON"], strict=True):
        assert cause in row["error"]
    assert "line 3" in done.stderr and "not tagged: 3" in done.stderr
    assert "not UTF-8" in ktlab.fails("tag", stdin=b"\xff")


RECORDS = [{"id": "q1", "text": HENS}, {"id": "q2", "text": '"[{' + TRAIN}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.jsonl", "\n".join(map(json.dumps, RECORDS))),
        ("q.json", json.dumps(RECORDS)),
        ("q.json", json.dumps(RECORDS, indent=2, ensure_ascii=False)),
        ("q.csv", f"id,题目\nq1,{HENS}\nq2,{TRAIN}\n"),
    ],
)
def test_questions_come_in_tables_and_arrays(ktlab, name, content):
    rows = ktlab.json("tag", ktlab.write(name, content))
    assert [row["id"] for row in rows] == ["q1", "q2"]
    assert "chicken_rabbit" in rows[0]["categories"] and "travel" in rows[1]["categories"]


def test_an_array_may_hold_strings_and_must_be_whole(ktlab):
    assert ktlab.json("tag", ktlab.write("q.json", json.dumps([HENS]))) == tag(ktlab, [HENS])
    whole = json.dumps(RECORDS, indent=2)
    for content, message in [
        (whole[:-1], "not closed"),
        (whole[:-9], "not closed"),
        (whole + "[]", "more after"),
        (whole.replace('"q2",', '"q2"'), "line 6"),
    ]:
        assert message in ktlab.fails("tag", ktlab.write("q.json", content))


def test_tag_follows_the_workspace_and_makes_none(ktlab, own):
    assert best(ktlab, [HENS]) == ["chicken_rabbit"]
    assert not ktlab.db.exists()
    ktlab("tagger", "use", own)
    assert best(ktlab, ["knead the dough"]) == ["bread"]
    assert best(ktlab, [HENS], "--model", ROOT / "data" / "tagger.model") == ["chicken_rabbit"]
    own.unlink()
    assert "tagger use" in ktlab.fails("tag", stdin=HENS)
    del ktlab.env["KTLAB_DB"]
    assert best(ktlab, [HENS]) == ["chicken_rabbit"]
    assert not (ktlab.folder / "xdg").exists()


def test_every_format_trains_the_same_model(ktlab, own):
    records = [{"text": text, "categories": [topic]} for text, topic in kitchen()]
    files = {
        "k.jsonl": "\n".join(map(json.dumps, records)),
        "k.json": json.dumps(records, indent=1),
        "k.txt": "".join(f"__label__{topic} {text}\n" for text, topic in kitchen()),
    }
    for name, content in files.items():
        model = train(ktlab, ktlab.write(name, content), output="again.tagger")
        assert model.read_bytes() == own.read_bytes(), name


def test_a_closed_pipe_loses_no_model_and_leaves_no_draft(ktlab, own):
    reader, writer = os.pipe()
    os.close(reader)
    command = [ktlab.program, "tagger", "train", "kitchen.csv", "--output", "piped.tagger"]
    subprocess.run(command, cwd=ktlab.folder, env=ktlab.env, stdout=writer, stderr=writer)
    os.close(writer)
    assert [path.read_bytes() for path in ktlab.folder.glob("piped*")] == [own.read_bytes()]


def test_a_rare_label_is_found_by_its_name_however_long(ktlab):
    rare = {"pan": "pans", "refrigerator": "refrigerators", "豆腐": "买豆腐", "红烧肉": "做红烧肉"}
    rows = [*kitchen(), *zip(["iron", "chill", "soy", "pork"], rare, strict=True)]
    model = train(ktlab, ktlab.write("rare.csv", as_csv(rows)))
    assert best(ktlab, rare.values(), "--model", model) == [*rare]


def test_each_remedy_changes_the_model_and_still_learns(ktlab):
    rare = [("whisk the eggs", "omelette"), ("eggs and a whisk", "omelette")]
    path = ktlab.write("kitchen.csv", as_csv(kitchen() + rare))
    plain = {"--loss": "cross-entropy", "--upsample": "no", "--mine-hard": "no"}
    changes = [{}, {"--loss": "focal"}, {"--loss": "asymmetric"}]
    models = set()
    for change in [*changes, {"--upsample": "yes"}, {"--mine-hard": "yes"}]:
        model = train(ktlab, path, *sum((plain | change).items(), ()))
        models.add(model.read_bytes())
        texts = ["cod fillet", "steep oolong", "whisk eggs"]
        assert best(ktlab, texts, "--model", model) == ["fish", "tea", "omelette"]
    assert len(models) == 5


def test_a_taxonomy_of_ones_own_merges_aliases(ktlab):
    terms = [{"id": "food", "aliases": ["bread", "Fish"]}, {"id": "drink", "zh": "tea"}]
    taxonomy = ktlab.write("ours.json", json.dumps({"categories": terms}))
    model = train(ktlab, ktlab.write("k.csv", as_csv(kitchen())), "--taxonomy", taxonomy)
    texts = ["yeast loaf", "trout", "teapot"]
    assert best(ktlab, texts, "--model", model) == ["food", "food", "drink"]
    assert json.loads(ktlab("tagger", "taxonomy", "--model", model)) == {"categories": terms}


def test_training_on_the_shipped_model_adds_a_term_and_keeps_the_rest(ktlab):
    extended = TAXONOMY | {"categories": [*TAXONOMY["categories"], {"id": "stamps"}]}
    rows = [(f"集邮册里有{n}枚邮票，又贴上{n + 3}枚邮票，共几枚？", "stamps") for n in range(8, 20)]
    taxonomy = ktlab.write("ours.json", json.dumps(extended))
    model = train(ktlab, ktlab.write("few.csv", as_csv(rows)), "--taxonomy", taxonomy)
    new, old = tag(ktlab, ["集邮册里有40枚邮票，再贴上6枚，共几枚？", HENS], "--model", model)
    assert new["categories"][0] == "stamps"
    assert (old["verdict"], old["categories"]) == ("awp", ["chicken_rabbit"])


def test_the_model_file_keeps_to_its_limit(ktlab):
    rows = [(row.text.replace(",", " "), "basic") for row in sources.corpus_rows([])][:1500]
    path = ktlab.write("q.csv", as_csv((text.replace('"', ""), term) for text, term in rows))
    assert 900_000 < train(ktlab, path, "--megabytes", 1, "--epochs", 1).stat().st_size <= 1e6
    words = ["--base", ROOT / "data" / "tagger.model", "--megabytes", 1, "--output", "m"]
    assert "alone takes" in ktlab.fails("tagger", "train", path, *words, status=2)


def test_a_bad_training_row_is_named(ktlab):
    start = f"text,verdict,categories,labels\n{HENS},awp,鸡兔同笼,\n"
    for row, message in [
        (f"{TRAIN},awp,travle,", "unknown label 'travle'"),
        (f"{TRAIN},awp,travel,one_step;multi_step", "exclude each other"),
    ]:
        path = ktlab.write("bad.csv", start + row + "\n")
        error = ktlab.fails("tagger", "train", path, "--output", "m")
        assert "bad.csv, line 3" in error and message in error
        assert not (ktlab.folder / "m").exists()


def test_a_damaged_model_is_refused(ktlab, own):
    whole = own.read_bytes()
    flipped = whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]
    for content, message in [
        (flipped, "damaged"),
        (whole[:-1], "damaged"),
        (whole[:20], "damaged"),
        (b"", "not a tagger model"),
    ]:
        assert message in ktlab.fails("tag", "--model", ktlab.write("m", content), stdin=HENS)


def f1(pairs):
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def test_evaluation_agrees_with_a_count_of_the_tags(ktlab):
    """A quarter of the rows get another row's text, so that there are mistakes to count."""
    rows = random.Random(2).sample([*sources.corpus_rows([])], 400)
    texts = [rows[i + 1 if i % 4 == 0 else i].text for i in range(len(rows))]
    cells = [vars(row) | {"text": text} for row, text in zip(rows, texts, strict=True)]
    path = ktlab.write("held.jsonl", "\n".join(map(json.dumps, cells)))
    both = [*zip(rows, tag(ktlab, texts), strict=True)]
    awps = [(want, got) for want, got in both if want.verdict == "awp"]
    kinds = [
        (set(want.categories.split(",")) - {"-"}, set(got["categories"])) for want, got in both
    ]
    by_term = {n: f1([(a & {n}, b & {n}) for a, b in kinds]) for want, _ in kinds for n in want}
    found = [(want, got) for want, got in awps if got["verdict"] == "awp"]
    recalled = [set(want.categories.split(",")) == set(got["categories"]) for want, got in found]
    expected = {
        "verdict": mean(want.verdict == got["verdict"] for want, got in both),
        "awp_f1": f1([({w.verdict} & {"awp"}, {g["verdict"]} & {"awp"}) for w, g in both]),
        "awp_recall": len(recalled) / len(awps),
        "pass_through": mean(recalled),
        "category_f1": f1(kinds),
        "category_macro_f1": mean(by_term.values()),
        "label_f1": f1([(set(w.labels.split(",")), set(g["labels"])) for w, g in awps]),
    }
    summary = {row["measure"]: row["value"] for row in ktlab.json("tagger", "evaluate", path)}
    assert {name: summary[name] for name in expected} == pytest.approx(expected, abs=6e-4)
    assert summary["verdict"] < 0.95

    terms = {row["id"]: row for row in ktlab.json("tagger", "evaluate", path, "--show", "terms")}
    assert {name: terms[name]["f1"] for name in by_term} == pytest.approx(by_term, abs=6e-4)
    tail = [value for name, value in by_term.items() if terms[name]["part"] == "tail"]
    assert terms["basic"]["part"] == "head"
    assert summary["category_tail_f1"] == pytest.approx(mean(tail), abs=6e-4)

    confusions = ktlab.json("tagger", "evaluate", path, "--show", "confusions")
    assert {
        (row["expected"], row["predicted"]): row["count"]
        for row in confusions
        if row["kind"] == "verdict"
    } == Counter((w.verdict, g["verdict"]) for w, g in both if w.verdict != g["verdict"])


@pytest.mark.parametrize(
    ("equation", "text", "labels"),
    [
        ("3+4=7", "3个和4个", "add_sub one_step one_digit"),
        ("(94-35*2)/2=12", "35个头，94只脚", "mixed_ops multi_step multi_digit"),
        ("3*{1000}/250=12", "3升，250毫升", "mul_div one_step multi_by_one_digit unit_conversion"),
        ("240*85%=204", "240元打八五折", "mul_div one_step percent"),
        ("pi*5*5=78.5", "半径5米", "mul_div multi_step one_digit decimal"),
        ("1-[1/4]=[3/4]", "用去1/4", "add_sub one_step fraction"),
    ],
)
def test_labels_are_read_off_an_equation(equation, text, labels):
    assert equations.labels_of(equation, text) == labels.split()


def test_the_corpus_is_sound_and_covers_every_term():
    with pytest.raises(ValueError, match="is 7, not 8"):
        equations.labels_of("3+4=8", "")
    problems = []
    rows = [*sources.corpus_rows(problems)]
    assert problems == []
    languages = Counter(row.source[:2] for row in {row.text: row for row in rows}.values())
    assert languages["zh"] >= 4000 and languages["en"] >= 500
    for kind, column in ("verdicts", "verdict"), ("categories",) * 2, ("labels",) * 2:
        used = {name for row in rows for name in getattr(row, column).split(",")}
        assert used - {"", "-"} == {term["id"] for term in TAXONOMY[kind]}
