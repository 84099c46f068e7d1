"""A model is one safetensors file: the weights and normalisation, with a JSON card in its header."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from .. import VERSION
from ..base.errors import UserError
from ..base.sample import RESOURCES
from ..base.words import say, to_json
from .cards import LARGEST_BYTES, Card
from .network import Network, dcnn_lstm, device
from .windows import CHANNELS

FORMAT_VERSION = 2
SHIPPED = RESOURCES / "model" / "dcnn-lstm.safetensors"
_REMEDY = say("choose a file that 'Train on my data' made, or none for the model that comes with Sealane")


@dataclass(frozen=True)
class Model:
    network: Network
    card: Card


def save_model(model: Model, path: Path) -> None:
    weights = {name: tensor.cpu().contiguous() for name, tensor in model.network.state_dict().items()}
    channels = CHANNELS[: len(model.network.mean)]
    header = {"format_version": FORMAT_VERSION, "version": VERSION, "channels": channels, "sha256": _digest(weights)}
    path.write_bytes(save(weights, {"sealane": to_json({**header, "card": model.card})}))


def load_model(path: Path | None = None) -> Model:
    """The model in a file, by default the shipped one. Nothing in the file is ever run."""
    remedy, path = _REMEDY if path else say("install Sealane again"), path or SHIPPED
    if not path.is_file():
        raise UserError("There is no model file '{path}': {remedy}.", path=path, remedy=remedy)
    foreign = UserError("'{path}' is damaged or is not a Sealane model: {remedy}.", path=path, remedy=remedy)
    if path.stat().st_size > LARGEST_BYTES:
        raise foreign
    try:
        with safe_open(path, "pt") as file:
            header, names = json.loads(file.metadata()["sealane"]), file.keys()
            if header["format_version"] > FORMAT_VERSION:
                raise UserError("'{path}' was made by a newer Sealane: upgrade Sealane to use it.", path=path)
            weights = {name: file.get_tensor(name) for name in names}
        channels = CHANNELS[: len(header["channels"])]
        network = dcnn_lstm(len(channels))
        network.load_state_dict(weights)
        sound = all(tensor.isfinite().all() for tensor in weights.values()) and network.scale.min() > 0
        if not sound or header["sha256"] != _digest(weights) or tuple(header["channels"]) != channels:
            raise foreign
        return Model(network.to(device()).eval(), cast(Card, dict(header["card"])))
    except (SafetensorError, ValueError, KeyError, TypeError, RuntimeError):
        raise foreign from None


def _digest(weights: dict[str, Tensor]) -> str:
    """The format has no checksum, and flipped bits would otherwise load as a model that judges nonsense."""
    return hashlib.sha256(b"".join(weights[name].numpy().tobytes() for name in sorted(weights))).hexdigest()
