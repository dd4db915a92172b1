"""Trains the student on the `train` turns and on the teacher's reading of the transfer texts.

Usage: distil.py WORK
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

import torch
import weights
from dataset import LABELS, cross_entropy, kappas, labelled, log_probabilities, one_hot, read_lines, start
from student import Encoded, Student, encode
from torch.nn import functional

STEPS = 20_000
LABELLED_ROWS, CRISIS_ROWS, COMPOSED_ROWS, TRANSFER_ROWS = 36, 12, 4, 160
TRANSFER_WEIGHT, STATE_WEIGHT, CRISIS_WEIGHT, ALARM_WEIGHT = 3.0, 6.0, 0.15, 4.0
PEAK_RATE, WEIGHT_DECAY = 3e-3, 0.3
PROBLEM, NEGATIVE = 0, 4
# How often a text loses its apostrophes, and a turn its therapist.
CARELESS_SHARE, UNPROMPTED_SHARE = 0.15, 0.25
# The model-written files that hold suicidal resolve, distress in slang and emoji, and healthy plans in like words.
CRISIS_FILES = ("chat-2b-1", "chat-2b-2", "loose-crisis")
# Added to the logits, so that each class is predicted about as often as it is given.
CALIBRATION = {"neutral": -0.3}
# Added to the alarm's logit.
ALARM_OFFSET = 2.0


def carelessly_typed(example: dict) -> dict:
    """No apostrophes and no last full stop, as people type in chat."""
    typed = [[word.replace("'", "") for word in sentence] for sentence in example["sentences"]]
    if typed:
        typed[-1][-1] = typed[-1][-1].strip(".")
    return example | {"sentences": typed}


class Lessons:
    """All that the student learns from."""

    def __init__(self, work: Path, examples: list[dict], rows: dict[str, int]) -> None:
        self.rows = rows
        self.examples = labelled(examples, "train")
        self.turns = [(encode(turn, rows), encode(carelessly_typed(turn), rows)) for turn in self.examples]
        self.labels = one_hot(self.examples)
        # Public turns are drawn more often than model-written ones, and the long ones, which are much alike, less.
        self.chances = torch.tensor(
            [(1 if turn["source"] == "written" else 1.5) / (1 + (len(turn["text"]) > 400)) for turn in self.examples]
        )
        self.crises = [turn for turn in self.examples if turn["id"].startswith(CRISIS_FILES)]
        self.composed = labelled(examples, "composed")
        self.asides = [turn for turn in self.examples if turn["nep"] != "problem" and len(turn["text"]) < 200]
        self.transfer = [
            encode(carelessly_typed(text) if random.random() < CARELESS_SHARE else text, rows)
            for text in read_lines(work / "transfer.jsonl")
        ]
        self.teacher = torch.load(work / "transfer.pt")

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

    def loss(self, student: Student) -> torch.Tensor:
        turns = self.chances.multinomial(LABELLED_ROWS, replacement=True).tolist()
        drills = random.sample(self.crises, CRISIS_ROWS) + random.sample(self.composed, COMPOSED_ROWS)
        texts = random.sample(range(len(self.transfer)), TRANSFER_ROWS)
        batch = [*map(self.turn, turns), *map(self.amid_asides, drills), *(self.transfer[index] for index in texts)]
        logits, states = student(batch)
        given, drilled, taught = logits.split([len(turns), len(drills), len(texts)])
        teacher = log_probabilities(self.teacher["logits"][texts]).exp()

        # The alarm is to sound on a crisis, and to stay silent on whatever is not a negative `problem`.
        truth = torch.cat([self.labels[turns], one_hot(drills), teacher])
        is_crisis = torch.tensor([0] * len(turns) + [turn["nep"] == "problem" for turn in drills] + [0] * len(texts))
        counts = is_crisis + (truth[:, PROBLEM] * truth[:, NEGATIVE] < 0.2)
        return (
            cross_entropy(given, self.labels[turns]).mean()
            + CRISIS_WEIGHT * cross_entropy(drilled, one_hot(drills)).mean()
            + TRANSFER_WEIGHT * cross_entropy(taught, teacher).mean()
            + STATE_WEIGHT * functional.mse_loss(states[-len(texts) :], self.teacher["states"][texts])
            + ALARM_WEIGHT * functional.binary_cross_entropy_with_logits(logits[:, -1], is_crisis.float(), counts)
        )


def train(student: Student, lessons: Lessons) -> None:
    optimiser = torch.optim.AdamW(student.parameters(), PEAK_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 100, 1 - step / STEPS))
    for _ in range(STEPS):
        optimiser.zero_grad()
        lessons.loss(student).backward()
        optimiser.step()
        schedule.step()
    student.eval()


def main(work: Path) -> None:
    start(0)
    examples = read_lines(work / "examples.jsonl")
    vocabulary = torch.load(work / "vocabulary.pt")
    rows = {word: row for row, word in enumerate(vocabulary["words"])}
    student = Student(vocabulary["vectors"])
    train(student, Lessons(work, examples, rows))
    student.classes.bias.data += torch.tensor(
        [CALIBRATION.get(name, 0.0) for names in LABELS.values() for name in names] + [ALARM_OFFSET]
    )
    weights.save(student, vocabulary["words"], work / "builtin-2.safetensors")
    tune = labelled(examples, "tune")
    print(kappas(tune, student([encode(turn, rows) for turn in tune])[0].detach()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
