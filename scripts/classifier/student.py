"""The network that ships. src/instruments/labelers/builtin/network-2.ts is the same arithmetic."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from dataset import CLASSES
from torch.nn import Linear, functional

WIDTH, FILTERS, UNITS, PROMPT_UNITS, HIDDEN = 128, 192, 48, 32, 64
OWN_VECTORS = 1500
LONGEST_PROMPTED = 24
STATE_DIMENSIONS = 48
UNKNOWN = 0
# The first hidden units measure how far a turn's length is past each of these numbers of tokens.
KNOTS = (1, 10, 25, 150)
DROPOUT = {"words": 0.02, "vectors": 0.2, "peaks": 0.1, "prompt": 0.3}


@dataclass
class Encoded:
    """A turn as rows of the vocabulary: (previous, own, next) for each token, and for each of the therapist's."""

    windows: np.ndarray
    sentence_lengths: np.ndarray
    prompt: np.ndarray


def encode(example: dict, rows: dict[str, int]) -> Encoded:
    def windows_of(sentences: Sequence[Sequence[str]], signs: Sequence[str]) -> np.ndarray:
        tokens = [token for *words, mark in sentences for token in (*words, f"<end>{mark}")]
        named = ["<number>" if token[0] in "0123456789" else token for token in ("<start>", *tokens, *signs, "<start>")]
        padded = np.array([rows.get(token, UNKNOWN) for token in named])
        return np.stack([padded[:-2], padded[1:-1], padded[2:]], 1)

    sentences = example["sentences"] or [[""]]
    windows = windows_of(sentences, example["signs"])
    lengths = np.array([len(sentence) for sentence in sentences])
    lengths[-1] += len(example["signs"])
    is_prompted = example.get("asked") and len(windows) <= LONGEST_PROMPTED
    return Encoded(windows, lengths, windows_of(example["asked"], []) if is_prompted else windows[:0])


def pooled(values: torch.Tensor, counts: torch.Tensor, mode: str) -> torch.Tensor:
    """Reduces each run of `counts` rows to one."""
    return functional.embedding_bag(torch.arange(len(values)), values, counts.cumsum(0) - counts, mode=mode)


def shapes(lengths: torch.Tensor, counts: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
    """For each sentence: whether it is its turn's first, whether it is the last, its length, and the turn's."""
    number = torch.arange(len(lengths)) - (counts.cumsum(0) - counts).repeat_interleave(counts)
    is_last = number == counts.repeat_interleave(counts) - 1
    return torch.stack([number == 0, is_last, lengths.log() / 2, tokens.repeat_interleave(counts).log() / 2], 1)


class Student(torch.nn.Module):
    def __init__(self, pretrained: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("pretrained", pretrained, persistent=False)
        self.project = Linear(pretrained.shape[1], WIDTH, bias=False)
        # The commonest words also learn a vector of their own. The last row stays zero, for all the others.
        self.own = torch.nn.Embedding(OWN_VECTORS + 1, WIDTH, padding_idx=OWN_VECTORS)
        torch.nn.init.zeros_(self.own.weight)
        self.filters = Linear(3 * WIDTH, FILTERS)
        self.sentence = Linear(FILTERS + 4, UNITS)
        self.attention = Linear(UNITS, 2)
        self.prompt = Linear(FILTERS, PROMPT_UNITS)
        self.turn = Linear(3 * UNITS + PROMPT_UNITS, HIDDEN)
        self.classes = Linear(HIDDEN, CLASSES + 1)
        # Predicting the teacher's last layer is a side task in training. It does not ship.
        self.state = Linear(3 * UNITS, STATE_DIMENSIONS)
        self.pin()

    @torch.no_grad()
    def pin(self) -> None:
        """Keeps a path by which the turn's length reaches the alarm unchanged, for calibrate.py to use."""
        knots = len(KNOTS)
        self.sentence.weight[0], self.sentence.bias[0], self.turn.weight[:knots] = 0, 0, 0
        self.sentence.weight[0, -1], self.turn.weight[:knots, 0] = 1, 1
        self.turn.bias[:knots] = torch.tensor([-math.log(knot) / 2 for knot in KNOTS])

    def word_vectors(self, rows: torch.Tensor) -> torch.Tensor:
        return self.project(self.pretrained[rows]) + self.own(rows.clamp(max=OWN_VECTORS))

    def forward(self, turns: Sequence[Encoded]) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits for the sixteen classes and then for the alarm, and the guess at the teacher's state."""
        windows = np.concatenate([turn.windows for turn in turns] + [turn.prompt for turn in turns])
        lengths = torch.from_numpy(np.concatenate([turn.sentence_lengths for turn in turns]))
        counts, tokens, asked = torch.tensor(
            [(len(turn.sentence_lengths), len(turn.windows), len(turn.prompt)) for turn in turns]
        ).T
        peaks = self.filter_peaks(torch.from_numpy(windows), torch.cat([lengths, asked]))
        own, therapists = peaks.split([len(lengths), len(turns)])

        units = self.sentence(torch.cat([self.dropped(own, "peaks"), shapes(lengths, counts, tokens)], 1)).relu()
        weights = self.attention(units).clamp(-20, 20).exp().split(1, 1)
        means = [pooled(units * weight, counts, "sum") / pooled(weight, counts, "sum") for weight in weights]
        summary = torch.cat([*means, pooled(units, counts, "max")], 1)
        prompt = self.prompt(self.dropped(therapists, "prompt")).relu() * (asked > 0)[:, None]
        return self.classes(self.turn(torch.cat([summary, prompt], 1)).relu()), self.state(summary)

    @torch.no_grad()
    def read(self, turns: Sequence[Encoded]) -> torch.Tensor:
        return torch.cat([self(turns[first : first + 1000])[0] for first in range(0, len(turns), 1000)])

    def filter_peaks(self, windows: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        if self.training:
            windows = windows.masked_fill(torch.rand(windows.shape) < DROPOUT["words"], UNKNOWN)
        rows, places = windows.unique(return_inverse=True)
        # As in the labeler, each distinct token's three terms are worked out once, and a response is their sum.
        by_place = self.filters.weight.view(FILTERS, 3, WIDTH).transpose(0, 1).reshape(3 * FILTERS, WIDTH)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            # A round number of rows lets the matrix routines be reused.
            vectors = self.word_vectors(functional.pad(rows, (0, -len(rows) % 64)))
            terms = (self.dropped(vectors, "vectors") @ by_place.T).float().view(-1, FILTERS)
        picks = places * 3 + torch.arange(3)
        with torch.no_grad():
            responses = functional.embedding_bag(picks, terms, mode="sum")
            starts = lengths.cumsum(0) - lengths
            best = torch.embedding_bag(responses, torch.arange(len(picks)), starts, mode=2)[3]
        # Only the window where a filter peaks has a gradient, so only that one is summed again.
        return (terms.gather(0, picks.T[:, best].flatten(0, 1)).view(3, -1, FILTERS).sum(0) + self.filters.bias).relu()

    def dropped(self, values: torch.Tensor, name: str) -> torch.Tensor:
        share = DROPOUT[name]
        return values * ((torch.rand_like(values) > share) / (1 - share)) if self.training else values
