"""Writing tables to files: workbooks, markup, endings, and what a kill leaves behind."""

import re
import resource
import signal
import subprocess
import time

import openpyxl
import pytest
from cli.datasets import load

ODD = ["分数", "=1+1", "007", "_x0041_", "[5.NF] sums", "*more", "_x_", "a_b"]
LOG = "student,question,correct\n" + "".join(f"s,{name},1\n" for name in ODD)


def test_a_workbook_holds_the_table_as_text_and_numbers(ktlab):
    load(ktlab, LOG + "s,odd\uffff,0\n")
    ktlab("datasets", "--output", "all.xlsx")
    header, row = openpyxl.load_workbook(ktlab.folder / "all.xlsx").active.values
    assert dict(zip(header, row, strict=True))["responses"] == len(ODD) + 1
    ktlab("dataset", "responses", "d", "--output", "r.XLSX")
    sheet = openpyxl.load_workbook(ktlab.folder / "r.XLSX").active
    assert "f" not in {cell.data_type for row in sheet.rows for cell in row}
    ktlab("import", "r.XLSX", "--name", "back")
    questions = [row["question"] for row in ktlab.json("dataset", "responses", "back")]
    assert questions == [*ODD, "odd\uffff"]


@pytest.mark.parametrize(
    "words",
    [
        ["datasets", "--output", "x.svg"],
        ["datasets", "--json", "--output", "x.xlsx"],
        ["simulate", "--output", "x.svg"],
    ],
)
def test_an_ending_that_cannot_be_written_is_refused(ktlab, words):
    assert "end" in ktlab.fails(*words, status=2)
    assert not list(ktlab.folder.glob("x.*"))


def test_markup_keeps_text_as_text(ktlab):
    load(ktlab, LOG)
    latex = ktlab("dataset", "responses", "d", "--as", "latex")
    assert "{[}5.NF]" in latex and "{*}more" in latex
    markdown = ktlab("dataset", "responses", "d", "--as", "markdown")
    assert r"| \_x\_ |" in markdown and "| a_b |" in markdown


def test_a_killed_export_leaves_no_draft(ktlab):
    (ktlab.folder / "out").mkdir()
    command = [ktlab.program, "simulate", "--students", "1000000", "--output", "out/a.csv"]
    with subprocess.Popen(command, env=ktlab.env, cwd=ktlab.folder) as process:
        written = 0
        while written < 100_000 and process.poll() is None:
            time.sleep(0.005)
            with open(f"/proc/{process.pid}/io") as counts:
                written = int(re.search(r"wchar: (\d+)", counts.read())[1])
        process.kill()
    assert process.returncode == -9 and not list((ktlab.folder / "out").iterdir())


def test_piped_input_goes_to_the_folder_for_temporary_files(ktlab):
    ktlab.env["TMPDIR"] = str(ktlab.folder / "nowhere")
    command = [ktlab.program, "import", "-", "--preview"]
    done = subprocess.run(command, env=ktlab.env, input=LOG, text=True, capture_output=True)
    assert done.returncode == 1 and "nowhere" in done.stderr


def test_a_workbook_that_the_disk_cut_short_is_not_kept(ktlab):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    load(ktlab, LOG + "s,q,1\n" * 2000)
    command = [ktlab.program, "dataset", "export", "d", "--output", "out.xlsx"]
    done = subprocess.run(
        command, env=ktlab.env, cwd=ktlab.folder, preexec_fn=fill_disk, capture_output=True
    )
    assert b"incomplete" in done.stderr and not list(ktlab.folder.glob("out.*"))
