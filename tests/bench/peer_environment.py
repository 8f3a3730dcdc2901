"""Runs the scripts in peers/, in an environment of their own that is set up on first use."""

import shutil
import subprocess
from pathlib import Path

from harness import CACHE, Bench, Measured, Skipped

PEERS = Path(__file__).resolve().parent / "peers"
PREFIX = CACHE / "peers"
PYTHON = PREFIX / "bin" / "python"
CONDA_PACKAGES = ["python=3.11", "pytorch-cpu", "numpy", "setuptools", "pip"]


def set_up() -> None:
    wanted, installed = PEERS / "requirements.txt", PREFIX / "requirements.txt"
    if installed.exists() and installed.read_text() == wanted.read_text():
        return
    print(f"Installing the peers in {PREFIX}", flush=True)
    if not PYTHON.exists():
        if not shutil.which("micromamba"):
            raise Skipped("the peers need micromamba; put it on the PATH")
        create = ["micromamba", "create", "-qy", "-c", "conda-forge", "-p", str(PREFIX)]
        subprocess.run([*create, *CONDA_PACKAGES], check=True)
    install = [str(PYTHON), "-m", "pip", "install", "-q", "--no-build-isolation"]
    subprocess.run([*install, "-r", str(wanted)], check=True)
    shutil.copy(wanted, installed)


def pykt_folder(bench: Bench) -> Path:
    """pyKT, without the many packages that it asks for and that its parts here do not need."""
    set_up()
    package = CACHE / "pykt"
    if not package.exists():
        install = ["-m", "pip", "install", "--no-deps", "--target", package, "pykt-toolkit==0.0.38"]
        bench.measure(PYTHON, *install)
    return package


def run_peer(bench: Bench, script: str, *words: object) -> Measured:
    set_up()
    return bench.measure(PYTHON, "-B", PEERS / f"{script}.py", *words)
