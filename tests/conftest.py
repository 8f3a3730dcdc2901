"""Fixtures for tests that run the real program."""

import csv
import io
import json
import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import specimens

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("KTLAB", str(ROOT / "build" / "ktlab"))
THOROUGH = bool(os.environ.get("KTLAB_THOROUGH"))  # the full counts and sizes

# A program inherits an ignored signal, as under nohup, but starts afresh on one that is handled.
for number in signal.SIGHUP, signal.SIGINT:
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


class Ktlab:
    """Runs ktlab in a scratch folder, on a workspace of its own."""

    def __init__(self, folder):
        self.program = PROGRAM
        self.folder = folder
        self.db = folder / "workspace.db"
        self.env = {
            **{key: value for key, value in os.environ.items() if not key.startswith("LC_")},
            "KTLAB_DB": str(self.db),
            "XDG_DATA_HOME": str(folder / "xdg"),
            "LANG": "C.UTF-8",
            "LANGUAGE": "",
        }

    def run(self, *words, status=0, stdin=b""):
        """Checks the exit status unless None, and returns the process with its output as text."""
        done = subprocess.run(
            [self.program, *map(str, words)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            timeout=300,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert status in (None, done.returncode), done.stderr
        return done

    def __call__(self, *words, **options):
        return self.run(*words, **options).stdout

    def fails(self, *words, status=1, **options):
        """Returns the error message."""
        return self.run(*words, status=status, **options).stderr

    def json(self, *words, **options):
        return [json.loads(line) for line in self(*words, "--json", **options).splitlines()]

    def csv(self, *words, **options):
        return list(csv.DictReader(io.StringIO(self(*words, **options))))

    @contextmanager
    def started(self, *words):
        """Its pipe is small, so a run that prints each epoch waits until it is read."""
        command = [self.program, *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "pipesize": 4096, "bufsize": 0}
        with subprocess.Popen(command, env=self.env, cwd=self.folder, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


@pytest.fixture
def ktlab(tmp_path):
    return Ktlab(tmp_path)


@pytest.fixture
def shared():
    """The folder of public data sets, which the repository does not hold."""
    folder = Path(os.environ.get("KTLAB_SHARED", ROOT.parent / "shared")) / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not here; set KTLAB_SHARED")
    return folder


@pytest.fixture
def furnished(ktlab):
    """The workspace holds a dataset, a run and a bank; see specimens.furnish."""
    specimens.furnish(ktlab)
