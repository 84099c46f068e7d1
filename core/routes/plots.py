"""The small curves that the dock shows beside the routes."""

from typing import Any

import numpy as np

_POINTS = 150


def loss_plot(losses: list[float]) -> dict[str, Any]:
    batches = np.array_split(np.arange(len(losses)), min(_POINTS, len(losses)))
    x, y = [int(steps[-1]) + 1 for steps in batches], [float(np.take(losses, steps).mean()) for steps in batches]
    return {"title": "Training loss", "x_label": "Step", "y_label": "Loss", "kind": "line", "x": x, "y": y, "marks": []}


def k_distance_plot(ascending: np.ndarray, things: str, unit: str, marks: list[dict[str, Any]]) -> dict[str, Any]:
    """The last 2% are left off: a few far outliers would flatten the rest of the curve."""
    ranks = np.unique(np.linspace(0, 0.98 * (len(ascending) - 1), _POINTS).round().astype(int))
    return {
        "title": "k-distance",
        "x_label": things,
        "y_label": f"Distance ({unit})" if unit else "Distance",
        "kind": "line",
        "x": (ranks + 1).tolist(),
        "y": ascending[ranks].tolist(),
        "marks": marks,
    }
