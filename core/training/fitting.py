"""Training a network on examples."""

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from ..base.progress import SILENT, Progress
from ..base.words import say
from ..classifier.network import Network, device
from ..classifier.windows import MIRROR
from .examples import Examples

_BATCH = 128
_REVIEWED_SHARE = 0.15  # of every batch: a handful of verdicts must weigh against thousands of rule labels
_POINTS = 50
_MODEL = say("model")


def fit(
    network: Network,
    examples: Examples,
    steps: int,
    seed: int,
    rate: float = 6e-3,
    progress: Progress = SILENT,
    name: str = _MODEL,
) -> list[tuple[int, float]]:
    """Train in place with Adam and one cycle of the rate. Gives the mean loss up to each of some steps."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    network.to(device()).train()
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.15)
    draws = _draws(examples, steps, rng)
    curve, losses = [], []
    for step, rows in enumerate(draws, 1):
        batch = examples.windows[rows].astype(np.float32)
        batch[::2] *= MIRROR[:, None]
        inputs, labels, taught = (
            torch.from_numpy(values).to(device(), torch.float32)
            for values in (batch, examples.labels[rows], examples.taught[rows])
        )
        loss = binary_cross_entropy_with_logits(network(inputs), labels, taught, reduction="sum") / _BATCH
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % max(steps // _POINTS, 1) == 0:
            curve.append((step, float(np.mean(losses))))
            losses.clear()
            progress(step / steps, "Training the {name}: loss {loss:.3f}", name=name, loss=curve[-1][1])
    return curve


def _draws(examples: Examples, steps: int, rng: np.random.Generator) -> np.ndarray:
    """The rows of each batch."""
    draws = rng.choice(np.flatnonzero(examples.taught.any(axis=1)), (steps, _BATCH))
    reviewed = np.flatnonzero(examples.reviewed.any(axis=1))
    if len(reviewed):
        count = round(_BATCH * _REVIEWED_SHARE)
        draws[:, :count] = rng.choice(reviewed, (steps, count))
    return draws
