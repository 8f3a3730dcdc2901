"""What `make install` leaves under a prefix. tests/release names its own, in KTLAB_PREFIX."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, Ktlab


def make(ktlab, *words):
    command = ["make", "-s", "-C", Path(ktlab.program).parent, *words]
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
    subprocess.run(command, env=plain, check=True, stdout=subprocess.DEVNULL)


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if "KTLAB_PREFIX" in os.environ:
        yield Path(os.environ["KTLAB_PREFIX"])
        return
    builder = Ktlab(tmp_path_factory.mktemp("prefix"))
    make(builder, "install", f"prefix={builder.folder}")
    yield builder.folder
    make(builder, "uninstall", f"prefix={builder.folder}")
    assert not files(builder.folder)
    assert not (builder.folder / "share/ktlab").exists()


@pytest.fixture
def installed(ktlab, prefix):
    ktlab.program = prefix / "bin/ktlab"
    return ktlab


def test_the_program_finds_its_data(installed, workbench, prefix):
    question = "A train travels 120 km in 2 hours. How far does it travel in 5 hours?"
    assert installed.json("tag", stdin=question)[0]["categories"]
    assert installed.json("nearest", question)
    assert "数据" in installed("--lang", "zh", "--help")
    installed("import", prefix / "share/doc/ktlab/examples/formats/matrix", "--name", "d")
    workbench("demo").wait("Tour, 1 of 9", "Week 12").press("Esc").quit()
    assert files(prefix / "share/doc/ktlab/docs") == files(ROOT / "docs")


def test_the_tarball_has_every_tracked_file(ktlab):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a clone")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).split()
    make(ktlab, "distdir", f"distdir={ktlab.folder}/dist")
    assert set(tracked) - files(ktlab.folder / "dist") == {".gitignore"}


def test_configure_names_every_missing_library(tmp_path):
    if (ROOT / "config.status").exists():
        pytest.skip("the sources are configured in place")
    env = {**os.environ, "PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    for function in "csv_parse", "openblas_get_parallel":  # looked for without pkg-config
        env[f"ac_cv_search_{function}"] = "no"
    done = subprocess.run([ROOT / "configure"], env=env, cwd=tmp_path, capture_output=True)
    named = done.stderr.decode().split("install these Debian packages:")[1].split()
    listed = {name for name in (ROOT / "packages/build.txt").read_text().split() if "-dev" in name}
    assert set(named) == listed - {"libc6-dev"}


def verbs(ktlab):
    return re.findall(r"^  ([a-z][a-z-]*(?: [a-z-]+)?) ", ktlab("--help"), re.M)


def page(path):
    command = ["groff", "-man", "-k", "-ww", "-Tutf8", "-P-cbou", "-rLL=300n", path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not done.stderr
    return " ".join(done.stdout.split())


def test_the_manual_has_every_verb_option_and_key(installed, prefix):
    manual = page(prefix / "share/man/man1/ktlab.1")
    assert len(verbs(installed)) > 50
    for verb in verbs(installed):
        for line in installed(*verb.split(), "--help").splitlines():
            assert " ".join(line.removeprefix("Usage:").split()) in manual
    for key in installed.json("keys"):
        assert " ".join(f"{key['key']} {key['action']} {key['help']}".split()) in manual
    assert "turned-sheet" in page(prefix / "share/man/man5/ktlab-formats.5")


@pytest.mark.parametrize(
    "line, offers",
    [
        ("datas", ["dataset", "datasets"]),
        ("--lang zh class r", ["reliability"]),
        ("--re", ["--read-only"]),
        ("import x.csv --a", ["--append", "--ascii", "--assessment"]),
        ("dataset show ''", [r"\$\(touch\ x\)", "maths"]),
        ("train --set dim = 8 --model gakt", ["gakt-irt"]),
        ("train --set dim = 8 --json m", ["maths"]),
        ("train maths ''", []),
        ("--db other.db fit m", []),
    ],
)
def test_completion(installed, prefix, line, offers):
    for name in "maths", "$(touch x)":
        installed("import", ROOT / "examples/formats/native.csv", "--name", name)
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ktlab "$1"
        for offer in "${COMPREPLY[@]}"; do echo "$offer"; done"""
    command = ["bash", "-c", script, prefix / "share/bash-completion/completions/ktlab"]
    command += [installed.program, *shlex.split(line)]
    done = subprocess.run(
        command, env=installed.env, cwd=installed.folder, capture_output=True, text=True
    )
    assert (sorted(done.stdout.splitlines()), done.stderr) == (offers, "")
    assert not {"x", "other.db"} & files(installed.folder)
