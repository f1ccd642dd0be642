from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

import procure
from tests.support.builders import AS_OF

CLAIM = st.builds(
    lambda party, version, split, score: {
        "model": {"name": "model-a", "version": version},
        "reporter": {"organization": party},
        "benchmark": {"name": "sums", "split": split},
        "result": {"metric": "accuracy", "score": score, "unit": "percent"},
    },
    st.sampled_from([None, "A", "B", "C"]),
    st.sampled_from([None, "1", "2"]),
    st.sampled_from([None, "test", "train"]),
    st.sampled_from([10, 12, 30, 90, 150]),
)


@given(claims=st.lists(CLAIM, min_size=2, max_size=12))
def test_pooling_finds_what_comparing_every_pair_does(claims):
    def outcome(most_by_pairs):
        with patch("procure.checks.divergence._MOST_BY_PAIRS", most_by_pairs):
            report = procure.check({"claims": claims}, as_of=AS_OF)
        return [(checked.signals, [finding.code for finding in checked.findings]) for checked in report.claims]

    assert outcome(0) == outcome(100)
