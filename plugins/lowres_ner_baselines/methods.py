"""The methods, with their options. Each step is imported only when it runs, so the CRF never waits for torch."""

from typing import Annotated

from pydantic import BaseModel, Field, PositiveInt

from lowres_ner.plugin import Method, deferred

_Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class CrfOptions(BaseModel):
    l1: _Weight = 0.1
    l2: _Weight = 0.1
    iterations: PositiveInt = 60


class LstmOptions(BaseModel):
    epochs: PositiveInt = 30
    patience: PositiveInt = 6
    learning_rate: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 0.003
    batch_size: PositiveInt = 16
    hidden: PositiveInt = 128


def _lstm(name: str) -> Method:
    return Method(
        name,
        train=deferred("lowres_ner_baselines.lstm_training:train"),
        load=deferred("lowres_ner_baselines.lstm:load"),
        export=deferred("lowres_ner_baselines.lstm:export"),
        seconds=deferred("lowres_ner_baselines.lstm:expected_seconds"),
        options=LstmOptions,
        uses=("names", "sources", "teacher", "text") if name == "bilstm-cnn" else ("names", "sources"),
        sections=("train.name_swap", "train.mention_swap", "distill"),
    )


METHODS = [
    Method(
        "crf",
        train=deferred("lowres_ner_baselines.crf_training:train"),
        load=deferred("lowres_ner_baselines.crf:load"),
        export=deferred("lowres_ner_baselines.crf:export"),
        seconds=deferred("lowres_ner_baselines.crf:expected_seconds"),
        options=CrfOptions,
        uses=("names", "sources"),
        sections=("train.name_swap",),
        quick=True,
    ),
    *map(_lstm, ("bilstm", "bilstm-cnn", "bilstm-cnn-crf")),
]
