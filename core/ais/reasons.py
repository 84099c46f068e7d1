"""Why a row is left out: the keys of `dropped` in study.json, and their words."""

BROKEN = "broken_row"
CHECKSUM = "bad_checksum"
NO_ID = "no_vessel_id"
NO_TIME = "no_time"
REPEATED_HOUR = "ambiguous_time"
NO_POSITION = "no_position"
NOT_A_SHIP = "not_a_ship"
OUTSIDE_PERIOD = "outside_period"
OUTSIDE_AREA = "outside_area"
OTHER_TYPE = "other_ship_type"
DUPLICATE = "duplicate"
JUMP = "position_jump"

WORDS = {
    BROKEN: "cut off or malformed",
    CHECKSUM: "with a bad NMEA checksum",
    NO_ID: "without a vessel id",
    NO_TIME: "without a readable time",
    REPEATED_HOUR: "in the hour that repeats when clocks go back",
    NO_POSITION: "without a position",
    NOT_A_SHIP: "from base stations, buoys or aircraft",
    OUTSIDE_PERIOD: "outside the period",
    OUTSIDE_AREA: "outside the area",
    OTHER_TYPE: "from other ship types",
    DUPLICATE: "duplicated",
    JUMP: "with a position jump",
}
