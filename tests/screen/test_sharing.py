"""Several programs on one workspace."""

import re
import signal

import pytest
import specimens
from conftest import THOROUGH
from screen.training import start_training


@pytest.fixture
def desk(ktlab, fitted, workbench):
    """The Review pane, on a bank that lasts."""
    ktlab.write(
        "bank.txt", "".join(f"Ann has {n} pens and buys 2. How many?\n" for n in range(900))
    )
    ktlab("bank", "import", "bank.txt", "--name", "b")
    return workbench("workbench", "--annotator", "mei").press("F8").wait("0 of 900 reviewed")


def label(desk, count):
    desk.press("Enter").wait(re.compile(rf"\b{count} of 900 reviewed"))


def test_two_workbenches_and_a_command_work_at_once(ktlab, desk, workbench):
    trainer = start_training(workbench(), threads=1)
    with ktlab.started(*specimens.training(ktlab, "dkt", "third", 100), "--json") as command:
        for count in range(1, 6):
            command.stdout.readline()
            label(desk, count)
            ktlab("import", specimens.simulate(ktlab, "more.csv"), "--name", f"more-{count}")
        trainer.wait("third").press("F2").wait("more-2").press("F8").wait("5 of 900 reviewed")
        command.communicate()
        assert command.returncode == 0
    assert trainer.press("F10", "y").wait_exit() == 0
    desk.quit()
    ktlab("check")
    assert sorted(run["state"] for run in ktlab.json("runs")) == ["done", "paused"]
    assert len(ktlab.json("review", "history", "b")) == 5


def test_labelling_goes_on_during_an_import(ktlab, desk):
    """One label after each slice that the import is seen to have stored."""
    students = 200_000 if THOROUGH else 4_000
    ktlab("simulate", "--students", students, "--answers", 100, "--output", "big.csv")
    stored = "SELECT (SELECT max(id) FROM responses), (SELECT count(name) FROM datasets)"
    marks, count = set(), 0
    with ktlab.started("import", "big.csv", "--name", "big") as importer:
        while importer.poll() is None:
            ((last, datasets),) = specimens.sql(ktlab.db, stored)
            if datasets == 1 and last not in marks and count < 900:
                marks.add(last)
                count += 1
                label(desk, count)
            desk.read(0.002)
        assert importer.returncode == 0
    print(count, "labels during the import")
    assert count >= 3
    desk.quit()
    assert {d["name"]: d["responses"] for d in ktlab.json("datasets")}["big"] == students * 100
    assert len(ktlab.json("review", "history", "b")) == count


CHANGES = {
    "append": ["import", "more.csv", "--name", "school", "--append"],
    "forget": ["dataset", "forget", "school", "s1", "--yes"],
    "delete": ["dataset", "delete", "school", "--yes"],
}


@pytest.fixture(params=CHANGES)
def change(request, ktlab, fitted):
    ktlab.write("more.csv", "student,question,correct\ns1,q1,1\nnew,q99,0\n")

    def make():
        ktlab(*CHANGES[request.param])

    make.only_adds = request.param == "append"
    return make


def weights(ktlab, run):
    query = f"SELECT bytes FROM run_weights JOIN runs ON id = run WHERE name = '{run}'"
    rows = specimens.sql(ktlab.db, query)
    assert rows
    return rows


def test_a_run_ends_on_the_data_it_began_with_and_says_so(ktlab, change):
    ktlab(*specimens.training(ktlab, "evidence-irt", "calm", 60))
    curve = ktlab("roc", "calm")
    with ktlab.started(*specimens.training(ktlab, "evidence-irt", "upset", 60), "--json") as run:
        run.stdout.readline()
        change()
        assert ktlab.json("run", "show", "upset")[0]["state"] == "running"
        run.communicate()
        assert run.returncode == 0
    assert weights(ktlab, "calm") == weights(ktlab, "upset")
    note = ktlab.json("run", "show", "upset")[0]["note"]
    assert note == ("answers added since" if change.only_adds else "from older data")
    if change.only_adds:  # its scores still hold, for the answers that it had
        assert "added since" in ktlab.run("predict", "upset").stderr
        assert ktlab("roc", "upset") == curve
        ktlab("check")
        return
    for words in (["predict", "upset", "--split", "all"], ["mastery", "upset"], ["roc", "upset"]):
        remark = ktlab.run(*words, status=None).stderr
        assert re.search("older data|has changed|other data|no dataset", remark), words
    ktlab("check")


def test_a_paused_run_does_not_go_on_with_other_data(ktlab, change):
    ktlab(*specimens.training(ktlab, "dkt", "calm", 60))
    with ktlab.started(*specimens.training(ktlab, "dkt", "paused", 60), "--json") as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        run.communicate()
    change()
    if change.only_adds:
        ktlab("run", "resume", "paused")
        assert weights(ktlab, "paused") == weights(ktlab, "calm")
    else:
        assert re.search("has changed|no dataset", ktlab.fails("run", "resume", "paused"))


def test_the_workbench_outlives_a_change_to_what_it_shows(ktlab, workbench, change):
    screen = workbench().press("F4").wait("Ada Stuck")
    start_training(screen, threads=1).wait(re.compile(r"epoch +\d"))
    change()
    screen.wait("answers added since" if change.only_adds else "stale")
    for key in ("F2", "F4", "F5", "F6", "F7"):
        screen.press(key, "Down", "F1").wait("Help").press("Esc").wait_gone("Help")
    assert screen.press("F10", "y").wait_exit() == 0
    ktlab("check")
