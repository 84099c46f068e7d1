"""What training makes of a verdict once the limit has changed."""

import pytest
from rules.judged import Waters

from sealane.core.classifier.model_file import load_model
from sealane.core.training.labelling import _labels
from sealane.core.violations.review.verdicts import Verdicts


@pytest.mark.parametrize("verdict", ["confirmed", "dismissed"])
def test_a_verdict_teaches_only_under_the_limit_that_it_was_given_under(tmp_path, verdict):
    waters = Waters().sail("244000001", [(250, 9), (100, 12), (600, 9)])
    verdicts, model = Verdicts(tmp_path / "verdicts.jsonl"), load_model(None)
    verdicts.give(*waters.events(max_kn=10), verdict)

    def taught(**rules):
        labels = _labels(waters.scene(**rules), model, verdicts, {"Reach"})
        return len(labels.events), len(getattr(labels, verdict))

    assert [taught(max_kn=limit) for limit in (10, 7, 14)] == [(0, 1), (1, 0), (0, 0)]
    assert taught(max_kn=10, tol_kn=3) == (0, 1), "the same limit, though nothing finds the event now"
