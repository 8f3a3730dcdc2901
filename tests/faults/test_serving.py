"""`serve` under faults: an acknowledged answer is stored, and one that got an error is not."""

import json
import signal

import pytest
import specimens
from conftest import THOROUGH
from faults.rig import Rig, some

pytestmark = pytest.mark.usefixtures("furnished")

# An answer is known by its time. Some bring a new student, question, concept or choice.
START = 2_000_000_000
REQUESTS = [
    {"op": op, "student": student, "question": question, "concepts": "c1;new", **mark}
    for student, question, mark in [
        ("s1", "q5", {"correct": 1}),
        ("new", "q2", {"points": 2, "maximum": 5}),
        (7, "new", {"choice": "B", "key": "B"}),
        ("new", "new", {"correct": 0, "duration": 8}),
    ]
    for op in ("answer", "chance", "next")
]
PADDING = " " * 60000  # so that the lines are read, and committed, in several batches


@pytest.fixture
def rig(ktlab):
    lines = [json.dumps({**request, "time": START + i}) for i, request in enumerate(REQUESTS)]
    file = ktlab.write("requests.jsonl", "".join(line + PADDING + "\n" for line in lines))
    return Rig(ktlab, "serve", "school", "--run", "first", stdin=file)


def check_replies(rig, done):
    """Returns the replies. An answer that got none may be stored or not."""
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    query = f"SELECT responses.time - {START} FROM responses WHERE responses.time >= {START}"
    stored = sorted(number for (number,) in specimens.sql(rig.ktlab.db, query))
    acknowledged = [number for number, reply in enumerate(replies) if "ok" in reply]
    assert [number for number in stored if number < len(replies)] == acknowledged
    rig.ktlab("check")
    return replies


def check_failure(rig, done, complaint):
    """Returns whether some lines got an error."""
    replies = check_replies(rig, done)
    errors = [reply["error"] for reply in replies if "error" in reply]
    assert all(any(word in error for word in complaint) for error in errors), errors
    if done.returncode:
        assert done.returncode == 1 and any(word in done.stderr for word in complaint), done.stderr
    else:
        assert len(replies) == len(REQUESTS)
        assert errors or done.stdout == rig.unbroken.stdout
    return bool(errors)


def test_a_kill(rig):
    served = set()
    for call, number in some(rig.changes(), None if THOROUGH else 10):
        print("killed at", call, number)
        done = rig.inject(call, number, "signal=KILL")
        assert done.returncode == -signal.SIGKILL
        served.add(len(check_replies(rig, done)))
    assert any(0 < count < len(REQUESTS) for count in served)


@pytest.mark.parametrize("kind", ["FAIL_OWN", "FAIL_SQLITE"])
def test_an_allocation_fails(rig, kind):
    refusals = 0
    for number in some(rig.allocations(kind), 200 if THOROUGH else 15):
        print(kind, number)
        refusals += check_failure(rig, rig.run(**{kind: str(number)}), ["memory"])
    assert refusals


def test_a_commit_that_could_not_be_synced_does_not_come_back(rig):
    refusals = 0
    for call, number in rig.changes():
        if "sync" in call:
            refusals += check_failure(rig, rig.inject(call, f"{number}+", "error=EIO"), ["disk"])
    assert refusals


@pytest.mark.parametrize("error, onwards", [("EIO", ""), ("ENOSPC", "+")], ids=["once", "full"])
def test_a_write_fails(rig, error, onwards):
    refusals = 0
    for call, number in some(rig.changes(), None if THOROUGH else 8):
        print(call, number)
        done = rig.inject(call, f"{number}{onwards * (call != 'write')}", f"error={error}")
        refusals += check_failure(rig, done, ["space", "Input/output error"])
    assert refusals
