"""An event's facts in words. Each is a figure of its sentence, or follows from its listed fixes."""

from collections.abc import Iterator
from datetime import date, datetime, timezone, tzinfo

import numpy as np

from ...base.clock import duration_text, seconds_between, utc_text
from ...base.coverage import EVIDENCE
from ...base.vessels import ATTRIBUTES, SHIP_TYPES, Vessel
from ...drawing.maps import position
from ...geo.geodesy import knots
from ...rules.events import DOUBTS
from ...tracks.certainty import slack_m, slack_s
from ...tracks.legs import CALL_HIDDEN_S
from ...zones.rules import Rules
from ..layout import DETECTORS
from ..review.tally import EventRow
from ..review.witness import AROUND_S
from .episode import Episode, Party

Facts = dict[str, str]
SILENCES = f"Silences, from {duration_text(AROUND_S)} before the event to {duration_text(AROUND_S)} after"
DECIMALS = 6  # of a degree, so that distances can be worked out again to the metre
_MOST_SILENCES = 8
_ALWAYS_STATED = ("name", "imo", "call_sign")
_RESTATED = {
    "overspeed": "Above the limit of {limit} within {time} ({n} fixes). It held {value} or more at two fixes in a row.",
    "underspeed": "Below the minimum of {limit} within {time} ({n} fixes). "
    "It held {value} or less at two fixes in a row.",
    "u_turn": "Turned about by {value} within {time}, where turning is forbidden.",
    "overtaking": "Came from astern of {other} and drew ahead within {time}, where overtaking is forbidden. "
    "Between fixes, the closest distance is estimated at {value}.",
}
_AS_RELEASED = {
    "kn": ", counted only the legs and fixes past the tolerance, and gave the speed that was held as the extreme",
    "m": ", and estimated the speeds for the moment of passing",
    "°": "",
}


def ship_words(name: str | None, mmsi: str | None) -> str:
    return f"{name} (MMSI {mmsi})" if name else f"MMSI {mmsi}"


def identity(vessel: Vessel) -> Facts:
    stated = {"MMSI": vessel["mmsi"]}
    for one in ATTRIBUTES:
        if words := one.field.shown(vessel[one.key]) or "Not in the AIS" * (one.key in _ALWAYS_STATED):
            stated["Name" if one.key == "name" else one.field.label] = words
    return stated


def sentence_of(episode: Episode) -> str:
    """Version 0.1.0's did not follow from the fixes, so the same charge is put in other words."""
    row, unit = episode.row, episode.kind.unit
    if not _is_restated(episode):
        return episode.why
    figures = {"value": _amount(row["value"], unit), "limit": _amount(row["limit"] or 0, unit)}
    time = duration_text(seconds_between(row["start_s"], row["end_s"]))
    return _RESTATED[row["kind"]].format(time=time, n=episode.ship.n_during, other=row["other_mmsi"], **figures)


def event_facts(episode: Episode) -> Facts:
    """When, where and what."""
    row, ship, fix = episode.row, episode.ship, episode.key_fix
    span, other = (row["start_s"], row["end_s"]), episode.parties[-1].vessel
    marks = [f"{label} {other[key]}" for key, label in (("imo", "IMO"), ("call_sign", "call sign")) if other[key]]
    counts = [f"{party.n_during:,} of MMSI {party.mmsi}" for party in episode.parties]
    stated = {
        "Ship overtaken": ", ".join([ship_words(other["name"], other["mmsi"]), *marks]) * (len(episode.parties) > 1),
        "Time (UTC)": _span(*span),
        "Local time": f"{_span(*span, episode.clock)} ({_zone_words(episode)})",
        "Duration": duration_text(seconds_between(*span)),
        "Position": f"{position(ship.tracks.lon[fix], ship.tracks.lat[fix], DECIMALS)}, at fix {ship.number(fix)}",
        episode.kind.measure: _measured(episode),
        **_limit(episode),
        "Check by positions": _made_good(ship) if episode.kind.unit == "kn" else "",
        "Fixes": " and ".join(counts) + f"; speeds {_speeds_are(episode)}",
        "Allowance": _allowance(episode),
        "Doubt": DOUBTS.get(row["doubt"] or "", ""),
        "Circumstance": "Next to where the ship moors" * bool(row["berthing"] and row["doubt"] != "berthing"),
        "Found by": DETECTORS[row["detector"]] + ("" if row["score"] is None else f" (model score {row['score']:.2f})"),
        "First worded as": _first_wording(episode) if _is_restated(episode) else "",
    }
    return {name: words for name, words in stated.items() if words}


def rule_facts(episode: Episode) -> Facts:
    """Other ships that the zone exempts are not named."""
    rules, settings, kind = episode.zone.rules, episode.settings, episode.kind
    exempt = [SHIP_TYPES[key].lower() for key in rules.exempt]
    exempt += [f"ships listed by MMSI ({len(rules.exempt_ids):,})"] * bool(rules.exempt_ids)
    tolerance_kn = settings.tolerance_kn if rules.tol_kn is None else rules.tol_kn
    rule = "; ".join(rules.phrase(one) or one.label for one in kind.fields if rules.sets(one))
    is_directed = rules.up_bearing is not None and any(one.directed and rules.sets(one) for one in kind.fields)
    stated = {
        "Zone": rules.name,
        "Rule": rule[:1].upper() + rule[1:],
        "Legal basis": rules.basis or "None is recorded for this zone",
        "Upstream": f"Towards {rules.up_bearing:03g}°, from end to end of the zone" if is_directed else "",
        "Season": _season(rules) if rules.start_day else "All year",
        "Applies to": f"Ships of {rules.min_len_m:g} m and more" if rules.min_len_m else "",
        "Exempt": "; ".join(exempt),
        "Tolerance": f"{round(tolerance_kn, 2):g} kn" if kind.unit == "kn" else "",
        "Least duration": _least_duration(episode),
        "Not understood": ", ".join(rules.unread),
    }
    return {name: words for name, words in stated.items() if words}


def verdict_facts(row: EventRow) -> Facts:
    who = f" by {row['reviewer']}" if row["reviewer"] else ", by a reviewer whose name was not recorded,"
    when = f" on {utc_text(row['reviewed'])} UTC" if row["reviewed"] else ""
    verdict = f"Confirmed{who}{when}".rstrip(",") if row["verdict"] == "confirmed" else "Not reviewed"
    return {"Verdict": verdict} | ({"Analyst's note": row["note"]} if row["note"] else {})


def silence_facts(episode: Episode) -> Facts:
    """Of each ship, and of the receiver."""
    start_s, end_s = episode.row["start_s"] - AROUND_S, episode.row["end_s"] + AROUND_S
    stated = {f"MMSI {party.mmsi}": " ".join(_silences(party, start_s, end_s)) for party in episode.parties}
    return stated | {"Receiver": " ".join(_outages(episode, start_s, end_s)) or "No outage or silence is recorded."}


def moment_text(time_s: float, clock: tzinfo = timezone.utc) -> str:
    return datetime.fromtimestamp(int(round(time_s, 3)), clock).strftime("%Y-%m-%d %H:%M:%S")


def _span(start_s: float, end_s: float, clock: tzinfo = timezone.utc) -> str:
    start, end = moment_text(start_s, clock), moment_text(end_s, clock)
    return start if start_s == end_s else f"{start} to {end.removeprefix(start[:11])}"


def _lasting(start_s: float, end_s: float) -> str:
    return f"{duration_text(seconds_between(start_s, end_s))} ({_span(start_s, end_s)} UTC)"


def _zone_words(episode: Episode) -> str:
    """With both offsets where the clocks changed meanwhile."""
    ends = (datetime.fromtimestamp(end, episode.clock) for end in (episode.row["start_s"], episode.row["end_s"]))
    offsets = " and then ".join(dict.fromkeys(f"UTC{end.isoformat()[-6:]}" for end in ends))
    return offsets if episode.timezone.upper().startswith(("UTC", "+", "-")) else f"{episode.timezone}, {offsets}"


def _amount(value: float, unit: str) -> str:
    return f"{round(value, 2):,.10g} {unit}".replace(" °", "°")


def _measured(episode: Episode) -> str:
    row, unit, ship = episode.row, episode.kind.unit, episode.ship
    if row["value"] is None:
        return ""
    words = _amount(row["value"], unit)
    if row["value_low"] is not None and row["value_high"] is not None:
        words += f" (at the least {_amount(row['value_low'], unit)}, at the most {_amount(row['value_high'], unit)})"
    if episode.closest_s is not None:
        return f"{words}, estimated for about {moment_text(episode.closest_s)[11:]} UTC"
    numbers = [ship.number(fix) for fix in episode.cited]
    if unit == "kn" and len(numbers) == 2 and all(map(str.isdigit, numbers)):
        held = f" or {'more' if row['value'] > (row['limit'] or 0) else 'less'}, at fixes {{}} and {{}}"
        return words + (held if episode.held_fixes else ", from fix {} to fix {}").format(*numbers)
    return words


def _limit(episode: Episode) -> Facts:
    """A manoeuvre's is no rule of the zone: it says what is taken for one."""
    limit, kind = episode.row["limit"], episode.kind
    if limit is None:
        return {}
    if not kind.is_manoeuvre:
        return {"Limit": _amount(limit, kind.unit)}
    words = _amount(limit, kind.unit)
    return {"Threshold": f"A pass within {words} abeam" if episode.row["other_mmsi"] else f"A turn of {words} or more"}


def _made_good(ship: Party) -> str:
    time_s, metres = ship.tracks.time_s[ship.during], int(ship.legs.metres[ship.during][:-1].round().sum())
    if not (seconds := seconds_between(time_s[0], time_s[-1])):
        return ""
    mean = f"{float(knots(metres, seconds)):.1f} kn"
    return (
        f"The legs from fix 1 to fix {ship.n_during} add up to {metres:,} m: a mean of {mean} over the whole duration"
    )


def _speeds_are(episode: Episode) -> str:
    derived = np.concatenate([party.tracks.derived[party.during] for party in episode.parties])
    if derived.all():
        return "derived from positions"
    return "partly reported, partly derived from positions" if derived.any() else "as reported"


def _allowance(episode: Episode) -> str:
    metres, seconds = (max(slack(one.tracks, one.during) for one in episode.parties) for slack in (slack_m, slack_s))
    return f"{round(metres, 1):g} m on a distance between fixes, and {seconds:g} s on the time between them"


def _first_wording(episode: Episode) -> str:
    said = "It rounded times of 2 min and more to the minute"
    return f"“{episode.why}” An earlier Sealane wrote this. {said}{_AS_RELEASED[episode.kind.unit]}."


def _is_restated(episode: Episode) -> bool:
    return episode.is_released and episode.row["detector"] != "model"


def _season(rules: Rules) -> str:
    days = (date.fromisoformat(f"2000-{day}") for day in (rules.start_day, rules.end_day))
    span = " to ".join(f"{day.day} {day:%B}" for day in days)
    return f"{span}, both included, by {f'the clock of {rules.timezone}' if rules.timezone else 'nautical time'}"


def _least_duration(episode: Episode) -> str:
    own_s, settings, kind = episode.zone.rules.min_dur_s, episode.settings, episode.kind
    if kind.key == "underspeed":
        return duration_text(max(own_s or 0, settings.min_slow_s))
    if kind.key == "overspeed" and own_s is None:
        if episode.is_released:
            return duration_text(settings.min_duration_s)
        return f"{duration_text(settings.min_duration_s)}, which may begin before the zone and end after it"
    return duration_text(own_s) if own_s and not kind.is_manoeuvre else ""


def _silences(party: Party, start_s: float, end_s: float) -> Iterator[str]:
    time_s, heard_s = party.tracks.time_s[party.during], party.heard_s
    longest = (0.0, 0.0)
    if len(time_s) > 1:
        longest = tuple(time_s[np.diff(np.floor(time_s.round(3))).argmax() :][:2])
        yield f"Longest time between its numbered fixes: {_lasting(*longest)}."
    pairs = [(heard_s[at], heard_s[at + 1]) for at in np.flatnonzero(np.diff(heard_s) > CALL_HIDDEN_S)]
    silences = sorted((pair for pair in pairs if pair != longest), key=lambda pair: pair[0] - pair[1])
    which = f"{'other ' * (len(silences) < len(pairs))}silence of over {duration_text(CALL_HIDDEN_S)}"
    if silences:
        more = f"; and {len(silences) - _MOST_SILENCES:,} more, none longer" * (len(silences) > _MOST_SILENCES)
        yield f"Each {which}: {'; '.join(_lasting(*pair) for pair in sorted(silences[:_MOST_SILENCES]))}{more}."
    else:
        yield f"No {which}."
    if heard_s[0] > start_s:
        yield f"The study has no fix of it before {moment_text(heard_s[0])} UTC."
    if heard_s[-1] < end_s:
        yield f"The study has no fix of it after {moment_text(heard_s[-1])} UTC."
    if party.n_rivals:
        yield (
            f"Fixes with this MMSI that are not joined to this track, and are not listed: {party.n_rivals:,}. "
            "Another ship may have sent the same number, or this one left the study's area."
        )


def _outages(episode: Episode, start_s: float, end_s: float) -> Iterator[str]:
    coverage = episode.coverage
    if coverage.start_s > start_s:
        yield f"The recording begins at {moment_text(coverage.start_s)} UTC."
    for spell in coverage.spells:
        if spell.start_s < end_s and spell.end_s > start_s:
            what = "Outage" if spell.is_outage else "Observed" if spell.evidence else "No ship was heard"
            why = ": ".join(filter(None, (EVIDENCE[spell.evidence], spell.note)))
            yield f"{what} for {_lasting(spell.start_s, spell.end_s)}. {why}."
    if coverage.end_s < end_s:
        yield f"The recording ends at {moment_text(coverage.end_s)} UTC."
