"""A study's trained models, known by their cards. Needs only the standard library, so the dock can list them."""

import json
from pathlib import Path
from typing import Any, cast

from ..base.outcome import Outcome
from ..base.study import Study
from ..base.words import from_json

SUFFIX = ".safetensors"
LARGEST_BYTES = 20_000_000


class Card(Outcome, total=False):
    """How a model was trained."""

    name: str
    made: str
    started_from: str | None
    import_id: str
    settings: dict[str, Any]


def trained_models(study: Study) -> dict[Path, Card]:
    """The card of each classifier in the study, newest first."""
    cards = {path: card for path in study.models_path.glob(f"*{SUFFIX}") if (card := read_card(path))}
    return dict(sorted(cards.items(), key=lambda item: str(item[1].get("made")), reverse=True))


def read_card(path: Path) -> Card | None:
    """None for a file that is no classifier. A safetensors file starts with the length of its JSON header."""
    try:
        with path.open("rb") as file:
            header = file.read(min(int.from_bytes(file.read(8), "little"), LARGEST_BYTES))
        return cast(Card, dict(from_json(json.loads(header)["__metadata__"]["sealane"])["card"]))
    except (OSError, ValueError, KeyError, TypeError):
        return None
