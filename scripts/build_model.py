"""Train the shipped classifier, from the simulator, the sample and the Seine's logs. `make model` runs this."""

import os
import runpy
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
runpy.run_path(str(ROOT / "launch.py"))["load"]()

import numpy as np  # noqa: E402
import torch  # noqa: E402

from lessons import harbour, harbour_lessons, river, river_lessons  # noqa: E402
from sealane.core.base.progress import Progress  # noqa: E402
from sealane.core.classifier.model_file import SHIPPED, Model, save_model  # noqa: E402
from sealane.core.classifier.moments import SCORED  # noqa: E402
from sealane.core.classifier.network import dcnn_lstm  # noqa: E402
from sealane.core.files.atomic import replacing  # noqa: E402
from sealane.core.training.curriculum import simulated_lessons  # noqa: E402
from sealane.core.training.examples import pool  # noqa: E402
from sealane.core.training.fitting import fit  # noqa: E402

SEINE = Path(os.environ.get("SEALANE_DATA", ROOT.parent / "shared" / "data"), "seine")
SEED, SCENES, STEPS = 0, 120, 20_000


def main() -> None:
    if not SEINE.is_dir():
        raise SystemExit(f"The model learns from the Seine's logs, which are not in {SEINE}: see its card.")
    # The order of sums, and so the weights, would otherwise depend on the number of cores.
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    simulated = simulated_lessons(range(SCENES))
    with tempfile.TemporaryDirectory() as folder:
        rng = np.random.default_rng(SEED)
        scenes = harbour(Path(folder, "sample")), river(Path(folder, "seine"), SEINE)
        real = pool([harbour_lessons(scenes[0], 10, 4000, rng), river_lessons(scenes[1], 10, 1000, rng)])
    examples, network = pool([simulated, real]), dcnn_lstm()
    network.normalise_to(examples.windows)
    curve = fit(network, examples, STEPS, SEED, progress=Progress(lambda share, text: print(f"{share:4.0%} {text}")))
    card = {
        "name": "Sealane DCNN-LSTM",
        "trained_on": f"{SCENES} simulated scenes, the New York week and the Seine, labelled by the rules",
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
