"""The step that fits the classifier to a study."""

from dataclasses import dataclass

from ..base.scope import AREA, ScopeSettings
from ..base.settings import setting
from ..base.steps import STUDY, Port, Step
from ..classifier.cards import SUFFIX
from ..zones.rules import ZONES


@dataclass(frozen=True)
class TrainSettings(ScopeSettings):
    name: str = setting(
        "",
        "Model name",
        "What to call the new model in the study's models folder. Left empty, it gets the next free number.",
    )
    compare: bool = setting(
        True,
        "Compare four models",
        "Also train a DCNN-LSTM, a CNN, an LSTM and an SVM from nothing on the same windows, for the table. "
        "This about triples the time.",
    )
    training_steps: int = setting(
        600,
        "Training steps",
        "How many batches of 128 windows each network learns from.",
        within=(20, 100_000),
        advanced=True,
    )
    seed: int = setting(
        0,
        "Seed",
        "The same seed, data and verdicts give the same model.",
        within=(0, 2**31 - 1),
        advanced=True,
    )


TRAIN = Step(
    "train",
    "Train on my data",
    "Fits the model to this study's traffic, from the rules' events and your verdicts. It learns to leave out "
    "what you have dismissed. Earlier models are kept.",
    (
        STUDY,
        ZONES,
        Port(
            "model",
            "file",
            "Start from",
            "A model that you trained before. Without it, training starts from the model that comes with Sealane.",
            ("--model",),
            optional=True,
            suffixes=(SUFFIX,),
        ),
        AREA,
    ),
    TrainSettings,
    "training.run",
)
