"""Fits on `tune` how much a turn's classes owe to the earlier turns, sets the alarm, and writes the weights.

The student knows its training turns by heart, so only other turns can show where it needs their help.

Usage: calibrate.py WORK
"""

import sys
from collections import Counter
from pathlib import Path

import torch
import weights
from context import memory_of
from dataset import CLASSES, SCORED, cross_entropy, kappas, labelled, one_hot, read_lines, start
from student import KNOTS, Student, encode

RIDGE = 2e-3
# Added to the alarm's logit, and for each unit of length past a knot.
ALARM_OFFSET, ALARM_SLOPES = 2.25, (0.0, 0.0, -2.0, 2.0)


def context_weights(turns: list[dict], logits: torch.Tensor) -> torch.Tensor:
    """Ridge logistic regression of the given labels on what each turn remembers, with its own logits as the offset."""
    memory, truth = memory_of([turn["id"] for turn in turns], logits), one_hot(turns)
    # A source counts by the root of its size, so that iEval and AnnoMI, which are least like chat therapy, do not rule.
    sources = [turn["source"].split("-")[0] for turn in turns]
    sizes = Counter(sources)
    counts = torch.tensor([sizes[source] ** -0.5 for source in sources])
    context = torch.zeros(CLASSES, 2 * SCORED, requires_grad=True)
    optimiser = torch.optim.Adam([context], 0.03)
    for _ in range(300):
        shifted = logits[:, :CLASSES] + memory @ context.T
        optimiser.zero_grad()
        (cross_entropy(shifted, truth) @ counts / counts.sum() + RIDGE * (context**2).sum()).backward()
        optimiser.step()
    print(f"Alone: {kappas(turns, logits)}\nIn context: {kappas(turns, shifted.detach())}")
    return context.detach()


def main(work: Path) -> None:
    start(0)
    vocabulary = torch.load(work / "vocabulary.pt")
    rows = {word: row for row, word in enumerate(vocabulary["words"])}
    student = Student(vocabulary["vectors"]).eval()
    student.load_state_dict(torch.load(work / "student.pt"))
    tune = [turn for turn in labelled(read_lines(work / "examples.jsonl"), "tune") if "loose" not in turn["id"]]
    context = context_weights(tune, student.read([encode(turn, rows) for turn in tune]))
    student.classes.bias.data[-1] += ALARM_OFFSET
    student.classes.weight.data[-1, : len(KNOTS)] += torch.tensor(ALARM_SLOPES)
    weights.save(student, context, vocabulary["words"], work / "builtin-2.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
