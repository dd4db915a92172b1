"""Shifts the student's classes so that each is predicted as often as it is given on `tune`, and writes the weights.

The likeliest class is predicted too often where it is common, and what is common differs by the length of a turn. So each
class's shift is a broken line in that length.

Usage: calibrate.py WORK
"""

import sys
from pathlib import Path

import torch
import weights
from dataset import HEADS, kappas, labelled, one_hot, read_lines, start
from student import KNOTS, Student, encode

SCORED = HEADS["valence"].stop
# Sharpened this much, a softmax counts the likeliest class and still has a gradient.
SHARPNESS = 4.0
RIDGE = 1e-3
# Added to the alarm's logit, and for each unit of length past a knot.
ALARM_OFFSET, ALARM_SLOPES = 2.25, (0.0, 0.0, -2.0, 2.0)


def shifts(turns: list[dict], logits: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
    """Rows for the offset and for the slope at each knot, which best match the shares of each source at each length."""
    past = (tokens.log()[:, None] - torch.tensor(KNOTS).log()).relu() / 2
    inputs = torch.cat([torch.ones(len(turns), 1), past], 1)
    bands = torch.bucketize(tokens, torch.tensor(KNOTS[1:-1])).tolist()
    names = [(turn["source"], band) for turn, band in zip(turns, bands, strict=True)]
    groups = torch.tensor([[name == group for name in names] for group in sorted(set(names))]).float()
    sizes = groups.sum(1, keepdim=True)
    truth = one_hot(turns)[:, :SCORED]
    # The last slope undoes the others, so that the line is level past the last knot.
    free = torch.zeros(len(KNOTS), SCORED, requires_grad=True)
    optimiser = torch.optim.Adam([free], 0.02)
    for _ in range(400):
        lines = torch.cat([free, -free[1:].sum(0, keepdim=True)])
        sharp = SHARPNESS * (logits[:, :SCORED] + inputs @ lines)
        predicted = torch.cat([sharp[:, HEADS[kind]].softmax(1) for kind in ("nep", "valence")], 1)
        errors = (groups @ (predicted - truth) / sizes) ** 2
        optimiser.zero_grad()
        ((errors * sizes.sqrt()).sum() / sizes.sqrt().sum() + RIDGE * (lines**2).sum()).backward()
        optimiser.step()
    return lines.detach()


def calibrate(student: Student, tune: list[dict], rows: dict[str, int]) -> None:
    public = [turn for turn in tune if turn["source"] != "written"]
    encoded = [encode(turn, rows) for turn in public]
    lines = shifts(public, student.read(encoded), torch.tensor([len(turn.windows) for turn in encoded]))
    weight, bias = student.classes.weight.data, student.classes.bias.data
    bias[:SCORED] += lines[0]
    weight[:SCORED, : len(KNOTS)] += lines[1:].T
    bias[-1] += ALARM_OFFSET
    weight[-1, : len(KNOTS)] += torch.tensor(ALARM_SLOPES)


def main(work: Path) -> None:
    start(0)
    vocabulary = torch.load(work / "vocabulary.pt")
    rows = {word: row for row, word in enumerate(vocabulary["words"])}
    student = Student(vocabulary["vectors"]).eval()
    student.load_state_dict(torch.load(work / "student.pt"))
    tune = labelled(read_lines(work / "examples.jsonl"), "tune")
    calibrate(student, tune, rows)
    weights.save(student, vocabulary["words"], work / "builtin-2.safetensors")
    print(kappas(tune, student.read([encode(turn, rows) for turn in tune])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
