"""Sentences on the fields of a layer that were not read, or not for certain. QGIS may import this."""

from collections.abc import Iterable, Sequence

from ..base.words import Text, say
from .attributes import Understood
from .rules import Rules

_MOST = 12


def unread_remarks(zones: Sequence[Rules]) -> list[Text]:
    doubtful = [rules for rules in zones if rules.unread and not rules.berth]
    sentence = say(
        "Zones that cannot be fully judged: {n}. Fields that look like rules were not understood: {fields}. Put those "
        "rules into the zone's form or into fields such as max_kn, then disregard or delete these.",
        n=len(doubtful),
        fields=_listed(entry for rules in doubtful for entry in rules.unread),
    )
    return [sentence] if doubtful else []


def field_remarks(features: Sequence[Understood]) -> list[Text]:
    remarks = []
    if in_knots := _listed(name for one in features for name in one.in_knots):
        remarks.append(say("Speeds with no unit were read as knots: {fields}.", fields=in_knots))
    if ignored := _listed(name for one in features for name in one.ignored):
        remarks.append(say("Fields of the zones that were not read as rules: {fields}.", fields=ignored))
    return remarks


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:_MOST] + ["…"] * (len(distinct) > _MOST))
