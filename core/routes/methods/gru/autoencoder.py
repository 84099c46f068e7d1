"""The GRU auto-encoder: it turns a sequence of plane positions into one feature, and back."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ....base.progress import Progress

_BATCH = 64
_WAVES = 4


@dataclass(frozen=True)
class Recipe:
    """How to train. `published` follows the paper; see docs/routes.md for the differences."""

    published: bool
    hidden: int
    steps: int
    seed: int


class Autoencoder(nn.Module):
    def __init__(self, hidden: int, published: bool) -> None:
        super().__init__()
        self.published = published
        self.encoder = nn.GRU(2, hidden, batch_first=True)
        self.decoder = nn.GRU(2 * _WAVES + (0 if published else hidden), hidden, batch_first=True)
        self.position = nn.Linear(hidden, 2)

    def encode(self, points: Tensor, lengths: Tensor) -> Tensor:
        """The hidden state after each sequence's last point; the padding behind it has no effect."""
        states: Tensor = self.encoder(points)[0]
        return states[torch.arange(len(points)), lengths - 1]

    def decode(self, features: Tensor, lengths: Tensor) -> Tensor:
        """Start from the feature; at each step the decoder is told how far along it is."""
        along = torch.arange(int(lengths.max()), device=features.device) / (lengths[:, None] - 1)
        phase = along[..., None] * torch.pi * torch.arange(1, _WAVES + 1, device=features.device)
        inputs = [phase.sin(), phase.cos()]
        if not self.published:
            inputs.append(features[:, None].expand(-1, along.shape[1], -1))
        points: Tensor = self.position(self.decoder(torch.cat(inputs, dim=-1), features[None].contiguous())[0])
        return points

    def loss(self, points: Tensor, lengths: Tensor) -> Tensor:
        features = self.encode(points, lengths)
        real = torch.arange(points.shape[1], device=points.device) < lengths[:, None]
        squared = (self.decode(features, lengths) - points).square().sum(dim=-1)[real]
        if self.published:
            return squared.mean()
        # Features that keep the shapes' inner products keep their distances, so eps is in metres.
        flat = points.flatten(1)
        distortion = (features @ features.T - flat @ flat.T / points.shape[1]).abs().mean()
        return (squared + 1e-8).sqrt().mean() + distortion

    @torch.no_grad()
    def features_of(self, sequences: list[np.ndarray]) -> np.ndarray:
        batches = (_pad(sequences[i : i + 4 * _BATCH], self) for i in range(0, len(sequences), 4 * _BATCH))
        return np.concatenate([self.encode(*batch).cpu().numpy() for batch in batches]).astype(np.float64)

    @torch.no_grad()
    def sequences_of(self, features: np.ndarray, points: int) -> np.ndarray:
        device = self.position.weight.device
        lengths = torch.full((len(features),), points, device=device)
        decoded = self.decode(torch.tensor(features, dtype=torch.float32, device=device), lengths)
        return decoded.cpu().numpy().astype(np.float64)


def new_network(recipe: Recipe) -> Autoencoder:
    # The matrices are too small to share out, and one thread gives the same sums on any number of cores.
    torch.set_num_threads(1)
    torch.manual_seed(recipe.seed)
    torch.backends.cudnn.deterministic = True
    return Autoencoder(recipe.hidden, recipe.published).to("cuda" if torch.cuda.is_available() else "cpu")


def train(network: Autoencoder, sequences: list[np.ndarray], recipe: Recipe, progress: Progress) -> list[float]:
    """Fit the network, and return the loss at each step."""
    generator = np.random.default_rng(recipe.seed)
    optimiser = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, total_steps=recipe.steps, pct_start=0.15)
    losses = []
    for step in range(recipe.steps):
        rows = generator.choice(len(sequences), min(_BATCH, len(sequences)), replace=False)
        loss = network.loss(*_pad([sequences[row] for row in rows], network))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 10 == 0:
            progress(step / recipe.steps, "Training the auto-encoder")
    return losses


def _pad(sequences: list[np.ndarray], network: Autoencoder) -> tuple[Tensor, Tensor]:
    device = network.position.weight.device
    points = nn.utils.rnn.pad_sequence([torch.from_numpy(s).float() for s in sequences], batch_first=True)
    return points.to(device), torch.tensor([len(s) for s in sequences], device=device)
