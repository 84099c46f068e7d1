"""How strictly traffic is judged. QGIS may import this."""

from dataclasses import dataclass

from ..base.scope import LegSettings
from ..base.settings import setting
from ..base.words import say


@dataclass(frozen=True)
class RuleSettings(LegSettings):
    detector: str = setting(
        "both",
        "Detector",
        "The rules give evidence. The model scores their events, and adds candidates where fixes are too sparse "
        "for the rules; a candidate counts only once you confirm it.",
        choices={"both": say("Rules and model"), "rules": say("Rules only"), "model": say("Model only")},
    )
    tolerance_kn: float = setting(
        0.5,
        "Tolerance",
        "How far past a speed limit a ship may be, in zones that set no tolerance of their own.",
        unit="kn",
        within=(0, 10),
    )
    min_duration_s: float = setting(
        30.0,
        "Shortest overspeed",
        "How long a ship must be too fast, in zones that set no minimum duration of their own.",
        unit="s",
        within=(0, 3600),
    )
    min_slow_s: float = setting(
        120.0,
        "Shortest underspeed",
        "How long a ship must be too slow. A zone's own minimum duration applies if it is longer.",
        unit="s",
        within=(0, 3600),
        advanced=True,
    )
    turn_deg: float = setting(
        150.0,
        "U-turn angle",
        "How far the direction of travel must change in a U-turn.",
        unit="°",
        within=(120, 175),
        advanced=True,
    )
    abeam_m: float = setting(
        300.0,
        "Overtaking within",
        "Ships that pass farther apart than this are not overtaking.",
        unit="m",
        within=(20, 2000),
        advanced=True,
    )
    clear_m: float = setting(
        50.0,
        "Clear astern and ahead",
        "An overtaker is seen at least this far astern of the other ship, and then this far ahead.",
        unit="m",
        within=(10, 1000),
        advanced=True,
    )
    under_way_kn: float = setting(
        2.0,
        "Under way from",
        "Both ships of an overtaking make at least this speed.",
        unit="kn",
        within=(0.5, 10),
        advanced=True,
    )
