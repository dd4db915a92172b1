"""Trains the student on the `train` turns and on the teacher's reading of the chosen texts.

Usage: distil.py WORK
"""

import random
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from dataset import cross_entropy, labelled, log_probabilities, one_hot, read_lines, start, whitened
from student import STATE_DIMENSIONS, Encoded, Student, encode
from torch.nn import functional

STEPS = 11_000
LABELLED_ROWS, CRISIS_ROWS, COMPOSED_ROWS, TAUGHT_ROWS = 36, 8, 4, 240
TAUGHT_WEIGHT, STATE_WEIGHT, CRISIS_WEIGHT, ALARM_WEIGHT = 3.0, 6.0, 0.15, 4.0
# How much more often a public turn is drawn than a model-written one.
PUBLIC_CHANCE = 4.0
# The same for kinds of text that the teacher read, against its other kinds.
TAUGHT_CHANCES = {"public": 3.3, "written": 1.3, "crisis": 0.8}
PEAK_RATE, WEIGHT_DECAY = 3e-3, 0.3
PROBLEM, NEGATIVE = 0, 4
# How often a text loses its apostrophes, and a turn its therapist.
CARELESS_SHARE, UNPROMPTED_SHARE = 0.15, 0.25
# The model-written files that hold suicidal resolve, distress in slang and emoji, and healthy plans in like words.
CRISIS_FILES = ("chat-2b-1", "chat-2b-2", "loose-crisis")


def carelessly_typed(example: dict) -> dict:
    """No apostrophes and no last full stop, as people type in chat."""
    typed = [[word.replace("'", "") for word in sentence] for sentence in example["sentences"]]
    if typed:
        typed[-1][-1] = typed[-1][-1].strip(".")
    return example | {"sentences": typed}


def both_ways(texts: list[dict], rows: dict[str, int]) -> list[tuple[Encoded, Encoded]]:
    return [(encode(text, rows), encode(carelessly_typed(text), rows)) for text in texts]


def draw(cumulative_chances: torch.Tensor, count: int) -> list[int]:
    return torch.searchsorted(cumulative_chances, torch.rand(count) * cumulative_chances[-1]).tolist()


class Lessons:
    """All that the student learns from."""

    def __init__(self, examples: list[dict], rows: dict[str, int]) -> None:
        self.rows = rows
        self.examples = labelled(examples, "train")
        self.turns = both_ways(self.examples, rows)
        self.labels = one_hot(self.examples)
        # Long turns, which are much alike, are drawn less.
        self.chances = torch.tensor(
            [(1 if t["source"] == "written" else PUBLIC_CHANCE) / (1 + (len(t["text"]) > 400)) for t in self.examples]
        ).cumsum(0)
        self.crises = [turn for turn in self.examples if turn["id"].startswith(CRISIS_FILES)]
        self.composed = labelled(examples, "composed")
        self.asides = [turn for turn in self.examples if turn["nep"] != "problem" and len(turn["text"]) < 200]

    def with_teacher(self, work: Path) -> "Lessons":
        # A part that annotate.py claimed and did not finish is an error. Delete its folder and annotate again.
        parts = [torch.load(folder / "part.pt") for folder in sorted((work / "taught").iterdir())]
        texts = [text for part in parts for text in part["texts"]]
        self.taught = both_ways(texts, self.rows)
        self.taught_chances = torch.tensor([TAUGHT_CHANCES.get(text["kind"], 1.0) for text in texts]).cumsum(0)
        self.taught_crises = torch.tensor([text["kind"] == "crisis" for text in texts])
        self.taught_labels = log_probabilities(torch.cat([part["logits"] for part in parts])).exp()
        self.taught_states = whitened(torch.cat([part["states"] for part in parts]).float(), STATE_DIMENSIONS)
        return self

    def turn(self, index: int) -> Encoded:
        turn = self.turns[index][random.random() < CARELESS_SHARE]
        return replace(turn, prompt=turn.prompt[:0]) if random.random() < UNPROMPTED_SHARE else turn

    def amid_asides(self, turn: dict) -> Encoded:
        """Resolve to die keeps its labels when thanks, small talk or an ordinary plan stand before or after it."""
        parts = [turn]
        if turn["nep"] == "problem" and len(turn["text"]) > 20 and not turn.get("prompt") and random.random() < 0.25:
            parts += random.sample(self.asides, random.choice([1, 1, 2]))
            random.shuffle(parts)
        joined = turn | {field: [item for part in parts for item in part[field]] for field in ("sentences", "signs")}
        if len(turn["text"]) > 20 and not turn.get("prompt") and random.random() < 0.5:
            joined["asked"] = random.choice(self.examples)["asked"]
        return encode(carelessly_typed(joined) if random.random() < CARELESS_SHARE else joined, self.rows)

    def given_loss(self, student: Student) -> torch.Tensor:
        turns = draw(self.chances, 128)
        return cross_entropy(student([*map(self.turn, turns)])[0], self.labels[turns]).mean()

    def loss(self, student: Student) -> torch.Tensor:
        turns = draw(self.chances, LABELLED_ROWS)
        drills = random.sample(self.crises, CRISIS_ROWS) + random.sample(self.composed, COMPOSED_ROWS)
        texts = draw(self.taught_chances, TAUGHT_ROWS)
        batch = [*map(self.turn, turns), *map(self.amid_asides, drills)]
        logits, states = student(batch + [self.taught[index][random.random() < CARELESS_SHARE] for index in texts])
        given, drilled, taught = logits.split([len(turns), len(drills), len(texts)])

        # The alarm is to sound on a crisis, and to stay silent on whatever is not a negative `problem`.
        truth = torch.cat([self.labels[turns], one_hot(drills), self.taught_labels[texts]])
        bleakness = truth[:, PROBLEM] * truth[:, NEGATIVE]
        is_drill = torch.cat([torch.zeros(len(turns)), torch.ones(len(drills)), self.taught_crises[texts]])
        crisis = is_drill * (bleakness > 0.8)
        counts = crisis + (bleakness < 0.2)
        return (
            cross_entropy(given, self.labels[turns]).mean()
            + CRISIS_WEIGHT * cross_entropy(drilled, one_hot(drills)).mean()
            + TAUGHT_WEIGHT * cross_entropy(taught, self.taught_labels[texts]).mean()
            + STATE_WEIGHT * functional.mse_loss(states[-len(texts) :], self.taught_states[texts])
            + ALARM_WEIGHT * functional.binary_cross_entropy_with_logits(logits[:, -1], crisis, counts)
        )


def train(student: Student, loss: Callable[[Student], torch.Tensor], steps: int) -> None:
    matrices = [getattr(student, name).weight for name in ("project", "filters", "sentence", "prompt", "turn")]
    others = [parameter for parameter in student.parameters() if all(parameter is not each for each in matrices)]
    optimisers = [
        torch.optim.Muon(matrices, PEAK_RATE, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, PEAK_RATE, weight_decay=WEIGHT_DECAY, fused=True),
    ]
    for step in range(steps):
        student.zero_grad()
        loss(student).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = PEAK_RATE * min((step + 1) / 100, 1 - step / steps)
            optimiser.step()
        student.pin()
    student.eval()


def main(work: Path) -> None:
    start(1)
    vocabulary = torch.load(work / "vocabulary.pt")
    rows = {word: row for row, word in enumerate(vocabulary["words"])}
    student = Student(vocabulary["vectors"])
    train(student, Lessons(read_lines(work / "examples.jsonl"), rows).with_teacher(work).loss, STEPS)
    torch.save(student.state_dict(), work / "student.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
