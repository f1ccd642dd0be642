"""Programs keep working: nothing leaves the public surface, and nothing joins it by accident."""

from tests.compatibility.surface import offered, promised


def test_all_that_was_promised_is_still_offered():
    assert sorted(promised() - offered()) == []


def test_all_that_is_offered_was_meant_to_be():
    assert sorted(offered() - promised()) == [], "If it is meant, run python -m tests.compatibility.surface."
