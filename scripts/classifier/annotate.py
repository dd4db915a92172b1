"""Has the teacher read the transfer texts and each word of the student's vocabulary.

Usage: annotate.py WORK
"""

import sys
from pathlib import Path

import torch
from dataset import read_lines, start
from student import STATE_DIMENSIONS
from teacher import STAGES, Teacher
from vocabulary import build_vocabulary, whitened, word_vectors


@torch.no_grad()
def main(work: Path) -> None:
    start(0)
    teacher = Teacher()
    teacher.load_state_dict(torch.load(work / f"teacher-{max(STAGES)}.pt"))
    vocabulary = build_vocabulary(read_lines(work / "examples.jsonl"), teacher)
    torch.save({"words": vocabulary, "vectors": word_vectors(vocabulary, teacher)}, work / "vocabulary.pt")
    states = teacher.embed_all(read_lines(work / "transfer.jsonl"))
    torch.save({"logits": teacher.head(states), "states": whitened(states, STATE_DIMENSIONS)}, work / "transfer.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
