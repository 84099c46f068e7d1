"""A study's trained models, known by their cards. Needs only the standard library, so the dock can list them."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..base.study import Study

SUFFIX = ".safetensors"
LARGEST_BYTES = 20_000_000


def trained_models(study: Study) -> dict[Path, dict[str, Any]]:
    """The card of each classifier in the study, newest first."""
    cards = {path: card for path in study.models_path.glob(f"*{SUFFIX}") if (card := read_card(path))}
    return dict(sorted(cards.items(), key=lambda item: str(item[1].get("made")), reverse=True))


def read_card(path: Path) -> dict[str, Any] | None:
    """None for a file that is no classifier. A safetensors file starts with the length of its JSON header."""
    try:
        with path.open("rb") as file:
            header = file.read(min(int.from_bytes(file.read(8), "little"), LARGEST_BYTES))
        return dict(json.loads(json.loads(header)["__metadata__"]["sealane"])["card"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
