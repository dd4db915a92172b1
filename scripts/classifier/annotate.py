"""Has the teacher read the chosen texts. Several copies can run side by side, as each claims a part at a time.

Usage: annotate.py WORK
"""

import sys
from pathlib import Path

import torch
from dataset import read_lines, start
from teacher import Teacher

PART = 4000


@torch.no_grad()
def main(work: Path) -> None:
    start(0)
    teacher = Teacher().load(work)
    texts = read_lines(work / "chosen.jsonl")
    for first in range(0, len(texts), PART):
        folder = work / "taught" / f"{first:07}"
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        part = texts[first : first + PART]
        states = teacher.embed_all(part)
        torch.save({"texts": part, "logits": teacher.head(states), "states": states.half()}, folder / "part.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
