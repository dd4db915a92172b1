"""Chooses the texts that the teacher will read: every training turn, and the transfer texts that a student finds hardest.

Usage: choose.py WORK
"""

import json
import random
import sys
from pathlib import Path

import torch
from dataset import SCORED, labelled, log_probabilities, read_lines, start
from distil import Lessons, train
from student import Student, encode

QUOTAS = {
    "sentence": 18_000,
    "reflection": 4_000,
    "chatter": 1_500,
    "general": 17_000,
    "crossed": 97_000,
    "varied": 30_000,
    "spoken": 20_000,
    "mixed": 13_000,
    "long": 9_000,
    "crisis": 30_000,
}
SCOUT_STEPS = 700


def doubts(scout: Student, texts: list[dict], rows: dict[str, int]) -> list[float]:
    """The entropy of NEP and valence together."""
    logs = log_probabilities(scout.read([encode(text, rows) for text in texts]))[:, :SCORED]
    return (-logs * logs.exp()).sum(1).tolist()


def main(work: Path) -> None:
    start(0)
    examples = read_lines(work / "examples.jsonl")
    vocabulary = torch.load(work / "vocabulary.pt")
    rows = {word: row for row, word in enumerate(vocabulary["words"])}
    scout = Student(vocabulary["vectors"])
    train(scout, Lessons(examples, rows).given_loss, SCOUT_STEPS)

    texts = read_lines(work / "transfer.jsonl")
    # The noise lets some easy texts in, among which are those that the scout gets wrong with confidence.
    ranks = [doubt + random.gauss(0, 0.35) for doubt in doubts(scout, texts, rows)]
    hardest = [texts[index] for index in sorted(range(len(texts)), key=lambda index: -ranks[index])]
    chosen = [text for kind, quota in QUOTAS.items() for text in [t for t in hardest if t["kind"] == kind][:quota]]
    turns = labelled(examples, "train")
    chosen += [turn | {"kind": "written"} for turn in turns if turn["source"] == "written"]
    random.shuffle(chosen)
    chosen[:0] = [turn | {"kind": "public"} for turn in turns if turn["source"] != "written"]
    (work / "chosen.jsonl").write_text("".join(f"{json.dumps(text)}\n" for text in chosen), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
