"""The commands in the README, docs/ and examples/."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = sorted(str(p.relative_to(ROOT)) for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


def blocks(page, language):
    found = re.findall(r"^ *```(\w*)\n(.*?)^ *```", (ROOT / page).read_text(), re.M | re.S)
    return [text for kind, text in found if language in (kind, None)]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
def test_the_blocks_marked_sh_run(ktlab, page):
    """In order, on an empty workspace, as if in a clone."""
    for folder in "examples", "data":
        (ktlab.folder / folder).symlink_to(ROOT / folder)
    path = f"{Path(ktlab.program).parent}:{ktlab.env['PATH']}"
    done = subprocess.run(
        ["sh", "-ex"],
        input="".join(blocks(page, "sh")),
        env={**ktlab.env, "PATH": path},
        cwd=ktlab.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def mentioned_commands():
    for page in PAGES:
        text = (ROOT / page).read_text()
        yield from re.findall(r"`ktlab ([^`]+)`", text)
        yield from re.findall(r"(?:^ *|\| )ktlab (.+)", "".join(blocks(page, None)), re.M)
    for path in [*ROOT.glob("examples/**/*.sh"), ROOT / "man/ktlab.1.in"]:
        yield from re.findall(r"^[# ]*ktlab (\w.+)", path.read_text().replace("\\-", "-"), re.M)


def test_every_command_that_is_mentioned_has_real_verbs_and_options(ktlab):
    verbs = re.findall(r"^  ([a-z][a-z-]*(?: [a-z-]+)?) ", ktlab("--help"), re.M)
    examples = [ktlab(*verb.split(), "--help").split("Example: ktlab ")[1] for verb in verbs]
    wrong = []
    for command in {*mentioned_commands(), *examples}:
        words = shlex.split(re.sub(r"[][]|\\$| [<>|].*", "", command.strip()), comments=True)
        if words[0] == "VERB":
            continue
        done = subprocess.run([ktlab.program, "--help", *words], capture_output=True, text=True)
        if done.returncode and "needs a value" not in done.stderr:
            wrong.append((command, done.stderr))
    assert not wrong


def test_links_lead_somewhere():
    broken = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\(([^)#:]+)[)#]", (ROOT / page).read_text())
        if not ((ROOT / page).parent / target).exists()
    ]
    assert not broken
