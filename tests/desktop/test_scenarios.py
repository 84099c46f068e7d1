"""Every file in scenarios/ is played in a QGIS of its own. Its pictures go to build/screenshots/."""

import pytest
from desktop import harness

SCENARIOS = sorted((harness.HERE / "scenarios").glob("*.py"))


@pytest.mark.skipif(not harness.is_available(), reason="needs QGIS and xvfb-run")
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario(scenario, tmp_path):
    # Away from UTC, so that a time taken as local shows.
    harness.play(scenario, tmp_path, variables={"TZ": "America/New_York"})
