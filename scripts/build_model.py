"""Train the shipped classifier, from the simulator and the bundled sample alone. `make model` runs this."""

import runpy
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
runpy.run_path(str(ROOT / "launch.py"))["load"]()

import numpy as np  # noqa: E402
import torch  # noqa: E402

from lessons import harbour_lessons  # noqa: E402
from sealane.core.base.progress import Progress  # noqa: E402
from sealane.core.base.study import Study  # noqa: E402
from sealane.core.classifier.model_file import SHIPPED, Model, save_model  # noqa: E402
from sealane.core.classifier.moments import SCORED  # noqa: E402
from sealane.core.classifier.network import dcnn_lstm  # noqa: E402
from sealane.core.cli import execute  # noqa: E402
from sealane.core.files.atomic import replacing  # noqa: E402
from sealane.core.tracks.table import Tracks, concatenate, read_tracks  # noqa: E402
from sealane.core.training.curriculum import simulated_lessons  # noqa: E402
from sealane.core.training.examples import pool  # noqa: E402
from sealane.core.training.fitting import fit  # noqa: E402

SAMPLE = ROOT / "resources" / "sample" / "new-york-week.csv.gz"
SEED, SCENES, STEPS = 0, 160, 9000


def sample_tracks() -> Tracks:
    with tempfile.TemporaryDirectory() as folder:
        execute(["voyages", str(SAMPLE), "-o", folder])
        return concatenate(list(read_tracks(Study.open(folder))))


def main() -> None:
    # The order of sums, and so the weights, would otherwise depend on the number of cores.
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    simulated = simulated_lessons(range(SCENES))
    real = harbour_lessons(sample_tracks(), 5, 6000, np.random.default_rng(SEED))
    examples, network = pool([simulated, real]), dcnn_lstm()
    network.normalise_to(examples.windows)
    curve = fit(network, examples, STEPS, SEED, progress=Progress(lambda share, text: print(f"{share:4.0%} {text}")))
    card = {
        "name": "Sealane DCNN-LSTM",
        "trained_on": f"{SCENES} simulated scenes and {SAMPLE.name}, labelled by the rules",
        "windows": {"simulated": len(simulated), "real": len(real)},
        "positive_windows": dict(zip(SCORED, examples.labels.sum(axis=0).tolist(), strict=True)),
        "seed": SEED,
        "steps": STEPS,
        "final_loss": round(curve[-1][1], 4),
    }
    with replacing(SHIPPED) as path:
        save_model(Model(network, card), path)
    print(card)


if __name__ == "__main__":
    main()
