"""What export.ts wrote, and what the teacher and the student both do with it."""

import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from sklearn.metrics import cohen_kappa_score

LABELS = {
    "nep": ["problem", "transition", "change", "filler"],
    "valence": ["negative", "neutral", "positive"],
    "emotion": ["sadness", "fear", "anger", "disgust", "joy", "trust", "anticipation", "surprise", "none"],
}
HEADS = {"nep": slice(0, 4), "valence": slice(4, 7), "emotion": slice(7, 16)}
CLASSES = 16
# The classes of NEP and valence, which come first.
SCORED = 7
# Emotion enters no score, so it counts for less.
CLASS_WEIGHTS = torch.tensor([1.0] * 7 + [0.5] * 9)


def start(seed: int) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    random.seed(seed)


def read_lines(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def labelled(examples: Iterable[dict], use: str) -> list[dict]:
    return [example for example in examples if example["use"] == use and "nep" in example]


def one_hot(examples: Iterable[dict]) -> torch.Tensor:
    """A label that a turn lacks is all zeros, and so adds nothing to the loss."""
    names = [(kind, name) for kind, classes in LABELS.items() for name in classes]
    return torch.tensor([[float(example.get(kind) == name) for kind, name in names] for example in examples])


def log_probabilities(logits: torch.Tensor) -> torch.Tensor:
    return torch.cat([logits[:, head].log_softmax(1) for head in HEADS.values()], 1)


def cross_entropy(logits: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    """For each row, the weighted sum over the three label sets."""
    return -(truth * log_probabilities(logits)) @ CLASS_WEIGHTS


def whitened(vectors: torch.Tensor, dimensions: int) -> torch.Tensor:
    """The leading principal components, part of the way to equal variance."""
    centred = vectors - vectors.mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, -dimensions:] / variances[-dimensions:] ** 0.25
    return reduced / reduced.std()


def batches_by_length(lengths: Sequence[int], most_tokens: int, most_rows: int) -> list[list[int]]:
    """Indices in shuffled batches of like length, so that little is spent on padding."""
    batches: list[list[int]] = [[]]
    for index in sorted(range(len(lengths)), key=lambda index: lengths[index] * random.uniform(0.95, 1.05)):
        if batches[-1] and (len(batches[-1]) == most_rows or len(batches[-1]) * lengths[index] > most_tokens):
            batches.append([])
        batches[-1].append(index)
    random.shuffle(batches)
    return batches


def kappas(examples: Sequence[dict], logits: torch.Tensor) -> str:
    """A line of progress: each label set's kappa and mean loss, on public and on model-written turns."""
    truth = one_hot(examples)
    losses = -truth * log_probabilities(logits)
    is_written = torch.tensor([example["source"] == "written" for example in examples])
    parts = []
    for name, group in (("public", ~is_written), ("written", is_written)):
        parts.append(name)
        for kind, head in HEADS.items():
            rows = group & truth[:, head].any(1)
            if rows.any():
                kappa = cohen_kappa_score(truth[rows, head].argmax(1), logits[rows, head].argmax(1))
                parts.append(f"{kind} {kappa:.3f} ({losses[rows, head].sum(1).mean():.3f})")
    return " ".join(parts)
