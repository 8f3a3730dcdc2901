"""The frame around every verb."""

import pytest


def test_version(ktlab):
    assert ktlab("--version").startswith("ktlab 0.")


@pytest.mark.parametrize(
    "words, message",
    [
        (["frobnicate"], "unknown verb 'frobnicate'"),
        (["--frobnicate"], "unknown option --frobnicate"),
        (["--db"], "--db needs a value"),
        (["--lang", "fr"], "en or zh"),
        (["a\033[2Jb"], "'a?[2Jb'"),
    ],
)
def test_bad_usage_exits_2(ktlab, words, message):
    assert message in ktlab.fails(*words, status=2)
