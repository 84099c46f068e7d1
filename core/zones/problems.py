"""What the analyst should know of the zones before trusting a result."""

from collections.abc import Iterator, Sequence

from ..base.words import Text, say
from .reading import Zone
from .remarks import unread_remarks


def problems(zones: Sequence[Zone]) -> list[Text]:
    """The gravest first."""
    remarks = dict.fromkeys(remark for zone in zones for remark in zone.remarks)
    return [*unread_remarks([zone.rules for zone in zones]), *_unjudged(zones), *remarks]


def _unjudged(zones: Sequence[Zone]) -> Iterator[Text]:
    for zone in zones:
        if zone.rules.directional and zone.upstream.problem:
            yield say(
                "In '{zone}', limits by direction were not judged: {cause}.",
                zone=zone.rules.name,
                cause=zone.upstream.problem,
            )
        if not zone.rules.kinds:
            yield say("'{zone}' has no rule: give it max_kn, no_passing or another.", zone=zone.rules.name)
