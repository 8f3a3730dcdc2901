"""The Train pane, on a real terminal."""

import re

import pytest

from cli.research import load, train, write_experiment

ENDLESS = "100000"


def row(*cells):
    return re.compile(".*".join(map(re.escape, cells)))


def start_run(screen, name, epochs):
    """Fills in the form from the selected run's settings."""
    screen.press("a").wait("New run")
    screen.press("Down", "Down", "Down").type(name).press("Down", "Down", "^U").type(epochs)
    return screen.press("Enter").wait_gone("New run")


def states(ktlab):
    return {run["run"]: run["state"] for run in ktlab.json("runs")}


@pytest.fixture
def trained(ktlab):
    load(ktlab)
    train(ktlab, "first")


def test_the_defaults_train_a_run_from_an_empty_pane(ktlab, workbench):
    load(ktlab)
    screen = workbench().press("2").wait("No runs yet").press("Enter")
    screen.wait("New run", row("Dataset", "log"), row("Protocol", "strict"))
    screen.press("Down", "Down", "Down", "Down").type("x").press("Enter")
    screen.wait("Seed takes a whole number").press("Backspace", "Enter")
    screen.wait(row("log", "strict", "done"), "Training loss", "Validation AUC")
    (whole,) = ktlab.json("slices", ktlab.json("runs")[0]["run"])[:1]
    screen.wait(row("done", f"{whole['auc']:.4f}", f"{whole['baseline_auc']:.4f}")).quit()


def test_the_queue_pauses_resumes_cancels_and_deletes(ktlab, workbench, trained):
    screen = workbench(size=(160, 50)).press("2").wait("first")
    for name in ("one", "two", "three"):
        start_run(screen, name, ENDLESS)
    screen.act("runs at once").press("^U", "2", "Enter")
    screen.wait(row("two", "running")).act("pause all")
    screen.wait(row("one", "paused"), row("two", "paused"), row("three", "queued"))
    screen.act("resume all")
    screen.wait(row("one", "running"), row("two", "running"), row("three", "waiting"))
    screen.press("Down", "p").wait(row("two", "paused"), row("three", "running"))
    screen.press("r").wait(row("two", "waiting"))
    screen.press("Down", "c").wait(row("one", "cancelled"), row("two", "running"))
    screen.press("d").wait("Delete run one").press("y").wait_gone("cancelled")
    screen.hang_up()
    assert states(ktlab) == {"first": "done", "two": "paused", "three": "paused"}


def test_the_loss_moves_before_the_first_epoch_ends(ktlab, workbench, trained):
    ktlab("simulate", "--students", 3000, "--output", "school.csv")
    ktlab("import", "school.csv", "--name", "school")
    screen = workbench().press("2").wait("first").press("a").wait("New run")
    screen.press("Up", "Right", *["Down"] * 7, "1", *["Down"] * 3, "^U").type("256")
    screen.wait(row("Dataset", "school"), row("Threads", "1"), row("dim", "256")).press("Enter")
    screen.wait(row("school", "running"))
    curve = re.compile("[\u2801-\u28ff]")
    screen.wait(curve, "One for each epoch.")
    screen.press("c").wait("cancelled").quit()


def test_each_view_shows_what_its_verb_prints(ktlab, workbench, trained, look):
    train(ktlab, "second", model="gakt-irt")
    slices = ktlab.json("slices", "second")
    gap = ktlab.json("compare", "second", "first")[0]
    screen = workbench(*look.options, size=look.size).press("2").wait("second")

    def shows(*wanted):
        screen.wait(*wanted)
        assert not (look.ascii and re.search("[\u2500-\u28ff]", screen.text))

    screen.press("Down", "Space", "Up")
    shows(row("*", "first"), row("1 first", "2 second"), look("Validation loss"))
    screen.press("]")
    shows(look("AUC %.4f", slices[0]["auc"]), look("ideal"), look("test fold, %s", "strict"))
    screen.press("]")
    shows(row(look("First answers to a concept"), f"{slices[1]['auc']:.4f}"), "加法")
    screen.press("]")
    for table in ktlab.json("lengths", "second"), ktlab.json("ahead", "second"):
        shows(look("%.4f to %.4f", table[0]["auc"], table[-1]["auc"]))
    screen.click(look("All models"))
    shows(*(row(line["model"], f"{line['mean']:.4f}") for line in ktlab.json("table")))
    screen.press("=").wait(look("Compare with")).press("Enter")
    shows(row("auc", *(f"{gap[key]:.4f}" for key in ("difference", "low", "high"))))
    screen.click(look("Details"))
    shows(row(look("test"), f"{slices[0]['auc']:.4f}"), row(look("settings"), "dim=8"))
    screen.quit()


def test_results_sort_and_mark_leaky_and_stale_runs(ktlab, workbench, trained):
    train(ktlab, "paper", "--protocol", "paper")
    screen = workbench().press("2").wait(row("paper", "paper (leaky)"), "Leaky:", "leaky paper")
    assert screen.find("paper")[1] < screen.find("first")[1]
    screen.click("run ").wait(re.compile(r"first.*\n.*paper \(leaky\)"))
    ktlab("dataset", "delete", "log", "--yes")
    screen.wait(row("first", "stale"), "Stale:").press("]").wait("other data").quit()


def test_cross_validation_and_experiments_show_their_means(ktlab, workbench, trained):
    screen = workbench().press("2").wait("first").press("V").wait("all five").press("Enter")
    screen.wait(re.compile(r"dkt +strict +5 +5"))
    settings = ["--set", "dim=8", "--set", "batch=100", "--epochs", 3]
    (means,) = ktlab.json("crossval", "log", "--model", "dkt", *settings)
    screen.wait(row(f"{means['auc']:.4f}", f"{means['auc_sd']:.4f}"))
    assert len(states(ktlab)) == 6

    write_experiment(ktlab, settings={"dim": [4, 8]})
    screen.press("E").wait("grid.json").type("grid.json").press("Enter")
    screen.wait(*(re.compile(rf"dim={dim} +strict +1 +1") for dim in (4, 8)))
    for line in ktlab.json("experiment", "grid.json", "--table"):
        figures = [f"{line[key]:.4f}" for key in ("valid_auc", "auc") if line[key]]
        screen.wait(row(line["settings"], "strict", *figures))
        screen.wait(row("dkt " + line["settings"], "best" if line["auc"] else "done", *figures))
    runs = [ktlab.json("run", "show", run["run"])[0] for run in ktlab.json("runs")[-2:]]
    assert f"{min(runs, key=lambda run: run['valid_auc'])['auc']:.4f}" not in screen.text
    screen.press("e").wait("means.xlsx").press("^U").type("means.csv").press("Enter")
    screen.wait_until(lambda: (ktlab.folder / "means.csv").exists())
    assert (ktlab.folder / "means.csv").read_text().count("\n") == 3


def test_a_search_shows_its_trials_and_ends_as_the_verb_does(ktlab, workbench, trained):
    ktlab("backup", "verb.db")
    screen = workbench().press("2").wait("first").press("T").wait("Search settings")
    screen.press("Down", "Down", "Down", "^U", "6", "Down").type("rate dropout")
    screen.press("Down").type("dim=8 batch=100").press("Down", "Down", "1", "Enter")
    words = "tune log --model dkt --trials 6 --search rate --search dropout --threads 1"
    table = ktlab.json(*words.split(), "--set", "dim=8", "--set", "batch=100", "--db", "verb.db")
    (best,) = [line for line in table if line["auc"]]
    screen.wait(row("best", f"{best['valid_auc']:.4f}", f"{best['auc']:.4f}"), "dkt rate=").quit()


def test_a_search_draws_its_trial_live_and_pauses(ktlab, workbench, trained):
    screen = workbench().press("2").wait("first").press("T").wait("Search settings")
    screen.press(*["Down"] * 5).type("patience=1000 dim=256 batch=32").press("Enter")
    screen.wait(row("dkt tune-", "running"), re.compile("[\u2801-\u28ff]")).wait_gone("No points")
    screen.press("p").wait(row("dkt tune-", "paused")).quit()


def test_a_run_starts_from_another(ktlab, workbench, trained):
    screen = workbench().press("2").wait("first").press("o").wait(row("Start from", "first"))
    screen.press(*["Down"] * 8).type("embeddings").press("Enter").wait(row("dkt-1", "done")).quit()
    assert [ktlab.json("runs")[1][key] for key in ("from", "frozen")] == ["first", "embeddings"]


def test_predictions_are_imported(ktlab, workbench, trained):
    ktlab("predict", "first", "--output", "theirs.csv")
    screen = workbench().press("2").wait("first").act("import predictions")
    screen.wait("theirs.csv").type("theirs.csv").press("Enter").wait("Columns").type("other")
    screen.press("Enter").wait(
        row("other-f0", "done", f"{ktlab.json('runs')[0]['auc']:.4f}")
    ).quit()


def test_the_panes_save_the_files_that_the_verbs_write(ktlab, workbench, trained):
    screen = workbench().press("2").wait("Validation AUC")

    def saves(keys, ending, *verb):
        name = "-".join(verb[:2]) + ending
        screen.press(*keys).wait(re.compile(r"File .*\." + ending[1:])).press("^U").type(name)
        screen.press("Enter").wait_until((ktlab.folder / name).exists)
        ktlab(*verb, "--output", "verb" + ending, "--force")
        assert (ktlab.folder / name).read_text() == (ktlab.folder / f"verb{ending}").read_text()

    saves(["F"], ".svg", "curves", "first")
    screen.press("]").wait("ideal")
    saves(["F", "Down", "Enter"], ".svg", "calibration", "first")
    screen.press("]", "]").wait("AUC by steps ahead")
    saves(["F", "Down", "Enter"], ".svg", "ahead", "first")
    screen.click("All models").wait("paired t tests")
    saves(["L"], ".tex", "table")
    screen.press("4").wait("Over time")
    student = re.search(r"s\d+", screen.text)[0]
    saves(["F", "Enter"], ".svg", "student", "timeline", "log", student)
    question = re.search(r"Question (q\d+)", screen.text)[1]
    saves(["F", "Down", "Enter"], ".svg", "student", "explain", "log", student, question)
    screen.press("3").wait("weakest concepts first", "average")
    saves(["F"], ".svg", "mastery", "log")
    screen.quit()


def test_a_run_is_exported_and_imported(ktlab, workbench, trained):
    screen = workbench().press("2").wait("first").act("export run").wait("first.ktrun")
    screen.press("Enter").wait_until(lambda: (ktlab.folder / "first.ktrun").exists())
    screen = workbench("--db", "other.db").press("F3").act("import run")
    screen.wait("first.ktrun").type("first.ktrun").press("Enter")
    screen.wait(row("first", "done"), "Imported:").quit()


def test_read_only_trains_and_deletes_nothing(ktlab, workbench, trained):
    screen = workbench("--read-only").press("2").wait("first")
    for key in "nd":
        screen.press(key).wait("read-only").press("]").wait_gone("New run")
    screen.wait("First answers").quit()
    assert states(ktlab) == {"first": "done"}
