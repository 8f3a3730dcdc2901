"""The frame around the panes: keys, help, the terminal, and what goes over the line."""

import hashlib
import re
import signal

import pytest
from screen import school
from screen.terminal import Terminal

PANES = ["Data", "Train", "Class", "Student", "Concepts", "Tag", "Review"]
COLOUR = re.compile(rb"\x1b\[(?:\d+;)*(?:[34][0-8]|9[0-7])[;m]")


def test_an_empty_workspace_explains_itself(workbench, look):
    screen = workbench(*look.options, size=look.size)
    screen.wait(look("New here? Ctrl-T opens the demo, a simulated school."))
    screen.press("3").wait(look("No data yet")).quit()


def test_it_starts_on_the_latest_test_if_the_dataset_has_tests(ktlab, workbench):
    ktlab("simulate", "--tests", 2, "--students", 20, "--output", "term.csv")
    ktlab("import", "term.csv", "--name", "term")
    workbench().wait("[Results]", "excellent").quit()
    school.load(ktlab)
    workbench().wait("What was read").quit()


def test_help_and_the_action_list(workbench, look):
    screen = workbench(*look.options, size=look.size).press("F4", "F1")
    screen.wait(look("Help: %s", look("Class")), look("fix key"))
    if look.size == (80, 24):  # where it is on the second page
        screen.press("PgDn")
    screen.wait(look("workbook"))
    screen.press("Esc").act(look("choose dataset"))
    screen.wait(look("There is no dataset yet; import a file in the Data pane.")).quit()


def test_the_key_list_has_every_pane_and_no_action_twice(ktlab):
    rows = ktlab.json("keys")
    assert {row["pane"] for row in rows} >= {"Everywhere", "Class", "Student", "Concepts"}
    assert [row["action"] for row in rows[:7]] == PANES
    assert len({(row["pane"], row["action"]) for row in rows}) == len(rows)


def test_a_script_is_told_that_it_needs_a_terminal(ktlab):
    assert "needs a terminal" in ktlab.fails(status=2)


def test_an_input_method_and_the_mouse_reach_everything(workbench, fitted):
    screen = workbench().click("4 Student").wait("Over time")
    screen.type("？").wait("Help: Student").press("Esc").wait_gone("Help: Student")
    screen.type("３").wait("Heat map").click("Alerts").wait("The most urgent first").quit()


def test_a_paste_is_text_and_the_cursor_follows_it(workbench, fitted):
    screen = workbench().press("3").wait("Ada Stuck")
    screen.paste("q\t4\n").press("/").paste("q王").wait("/q王", "Nothing matches")
    column, row = screen.find("/q王")
    screen.wait_until(lambda: screen.cursor == (column + 4, row))
    screen.press("Left").wait_until(lambda: screen.cursor == (column + 2, row)).quit()


@pytest.mark.parametrize("words, env", [(["--ascii"], {}), ([], {"LANG": "C"})])
def test_ascii_draws_nothing_else(ktlab, workbench, words, env):
    ktlab("simulate", "--students", 20, "--answers", 30, "--output", "log.csv")
    ktlab("import", "log.csv", "--name", "log")
    ktlab("fit", "log")
    screen = workbench(*words, env=env, size=(160, 50))
    for pane, sign in [("3", "average"), ("4", "Over time"), ("5", "zoom 1x")]:
        screen.press(pane).wait(sign)
    screen.press("?").wait("Help").press("Esc").quit()
    assert screen.output.isascii()


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_no_color(workbench, fitted, no_colour):
    screen = workbench(env={"NO_COLOR": no_colour}).press("3").wait("Ada Stuck")
    assert bool(COLOUR.search(screen.output)) != bool(no_colour)


def test_resizing_and_redrawing(workbench, fitted):
    screen = workbench().press("3").wait("Ada Stuck")
    screen.resize(59, 16)
    screen.wait("Window too small").resize(200, 60)
    screen.wait("Ada Stuck", "student 1 of 30", "Pupil 30").resize(60, 16)
    screen.wait("average", "q quit").screen.reset()
    screen.press("^L").wait("average", "q quit").quit()


@pytest.mark.parametrize("way", [signal.SIGTERM, signal.SIGINT, signal.SIGSEGV, signal.SIGABRT])
def test_every_way_out_restores_the_terminal(workbench, way):
    screen = workbench()
    screen.process.send_signal(way)
    assert (screen.wait_exit() == 0) == (way in (signal.SIGTERM, signal.SIGINT))
    assert screen.is_restored()


def test_ctrl_z_goes_to_the_shell_and_back(ktlab):
    env = {**ktlab.env, "TERM": "screen-256color", "PS1": "shell> "}
    screen = Terminal(["dash", "-i"], env, ktlab.folder)
    try:
        screen.wait("shell> ").type(f"{ktlab.program}\r").wait("q quit")
        screen.press("^Z").wait("Stopped")
        assert screen.is_restored()
        screen.type("fg\r").wait_gone("Stopped").press("3").wait("No data yet").press("q")
        screen.wait_until(screen.is_restored)
    finally:
        screen.close()


def test_escape_sequences_in_data_show_as_text(ktlab, workbench):
    attack = "\x1b]0;x\x07\x9b2J"
    rows = [
        (s + attack, attack + name, attack, attack + q, attack + c, correct)
        for s, name, _, q, c, correct in school.answers()
    ]
    school.load(ktlab, rows)
    ktlab("fit", "school")
    screen = workbench(size=(160, 50))
    tabs = ["Tab", "Tab"]
    for keys, sign in [("3", "average"), (tabs, "facility"), (tabs, "needs"), ("4", "Over time")]:
        screen.press(*keys).wait(sign, "]0;x")
    screen.press("5").wait("zoom 1x", "]0;x").quit()
    assert not re.search(b"\x1b]|\x07|\xc2\x9b", screen.output)


def test_read_only_writes_nothing_and_opens_no_files(ktlab, workbench, fitted):
    def contents():
        files = [path for path in ktlab.folder.rglob("*") if path.is_file()]
        kept = [path for path in files if path.stat().st_size and not path.name.endswith("-shm")]
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in kept}

    before = contents()
    screen = workbench("--read-only").press("3").wait("Ada Stuck")
    for key in ["e", "p", "w", "a", "^T"]:
        screen.press(key).wait("open read-only").press("Down").wait_gone("open read-only")
    screen.press("^Z").wait("no way to the shell")
    screen.press("4").wait("Over time").press("p").wait("open read-only").quit()
    assert contents() == before


def test_another_process_is_noticed(ktlab, workbench):
    screen = workbench().press("3").wait("No data yet")
    school.load(ktlab)
    screen.wait("Ada Stuck").quit()


def test_the_demo_has_a_tour_and_a_workspace_of_its_own(ktlab, workbench):
    screen = workbench().press("^T").wait("Tour, 1 of 9", "Week 12")
    for stop in range(2, 10):
        screen.press("Enter").wait(f"Tour, {stop} of 9")
    screen.press("Enter").wait_gone("Tour").act("leave demo").wait("New here?").quit()
    assert ktlab.json("datasets") == []
    workbench("demo").wait("Tour, 1 of 9", "Week 12").press("4").wait("Wrong lately").quit()
