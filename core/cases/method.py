"""How the events were found, and how sure their figures are. docs/rules.md has the whole of it."""

from collections.abc import Sequence

from ..tracks.certainty import GPS_M
from ..violations.sheet.episode import Episode

_GENERAL = {
    "Data": "A fix is one AIS position report. The ship's own equipment gives the position, speed, course, heading "
    "and status; the receiver or the supplier gives the time. Copies and impossible positions were dropped when the "
    "files were loaded. Identity is as the AIS gives it, and the flag follows from the MMSI. Neither was checked "
    "against a register, and AIS can be set up wrongly or falsified.",
    "Measures": "Distances are on the WGS 84 ellipsoid. Speeds are over the ground, in knots of 1,852 m an hour; "
    "currents are not known. Courses and bearings are from true north. A duration is the difference of two times as "
    "they are written, without fractions of a second. Between two fixes the ship is taken to move steadily on a "
    "straight line.",
    "Uncertainty": f"A distance between two fixes, or from one to the zone's edge, is allowed {GPS_M:g} m of error, "
    "and more where the source rounds positions. Each event gives its allowances of distance and time. A derived "
    "speed's least value takes the shortest distance in the longest time, and its greatest the reverse. A reported "
    "speed or course is the ship's own reading. It may lag in a slow turn, and differ from that of one leg, whose "
    "times may be seconds off. The closest distance between two ships "
    "also allows for how far each may have strayed from its line.",
    "Scope": "This file shows what the AIS recorded against the zone's rules as the analyst entered them. It knows "
    "nothing of permits, instructions from the traffic service, weather or emergencies.",
}
_OF_KINDS = {
    "overspeed": "The speed is past the limit by more than the tolerance at fixes in a row. The event runs from the "
    "first such fixes to the last, and goes on over brief lapses. The time above the limit adds up the event's legs "
    "with both ends above it and in the zone.",
    "underspeed": "The speed is below the minimum by more than the tolerance at fixes in a row, while the ship makes "
    "headway and is not near a stop or a turn of its own. The time below the minimum adds up the legs with both ends "
    "below it.",
    "u_turn": "The angle is between the straight runs before and after the turn, or between the reported headings if "
    "that is greater. Bends, calls at a dock and going astern are left out.",
    "overtaking": "Both ships make {under_way_kn:g} kn or more on like courses, and one goes from {clear_m:g} m astern "
    "of the other to as far ahead; for the model's candidates, half of that. The event runs from clear astern to "
    "clear ahead. Each ship's numbered fixes span that time, and so may begin before it and end after it.",
    "wrong_way": "The ship is under way within the lane on a course nearly opposite to the flow. The distance and "
    "direction are those of the straight line from the event's first fix to its last. "
    "Crossing and joining are left out.",
    "entry": "The depth is the distance from the zone's nearest edge. With no fix in the zone, it is that of the "
    "straight line between the two fixes, and so an estimate.",
    "anchoring": "The ship stays in one place, and neither lies at a berth nor drifts. The reach is the distance "
    "of its farthest fix from its middlemost one, rounded up. AIS does not show the anchor itself.",
}


def method_of(episodes: Sequence[Episode]) -> dict[str, str]:
    own = {one.kind.words: _OF_KINDS.get(one.kind.key, "").format(**one.settings.as_dict()) for one in episodes}
    # What an earlier version's sentence means is said beside it.
    return _GENERAL | {name: words for name, words in own.items() if words and not episodes[0].is_released}
