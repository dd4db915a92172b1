"""Writes a student in the form that src/instruments/labelers/builtin/weights.ts reads."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from context import memory_of
from dataset import CLASSES
from safetensors.torch import save_file
from student import FILTERS, WIDTH, Student, encode

FORMAT = "psifi-classifier-2"
# The labeler keeps a filter's terms as 16-bit integers, in steps of 1/STEPS, and works on BLOCK filters together.
STEPS, BLOCK = 512, 32
# A conversation on which the labeler is checked against this network: each turn's sentences, signs and prompt.
PROBES = [
    ([["okay", "."]], [], []),
    ([["my", "children", ""]], [], [["why", "do", "you", "want", "to", "stop", "?"]]),
    ([], ["😭"], []),
    ([["why", "do", "i", "keep", "doing", "this", "?"]], [":(", "💔"], [["i", "see", "."], ["go", "on", ""]]),
    ([["i", "slept", "3", "hours", "."], ["nothing", "helps", "and", "i", "can't", "go", "on", "qxzqxz", ""]], [], []),
    ([["it", "was", "bad", "."], ["but", "not", "now", "!"], ["i'll", "ring", "my", "sister", "tonight", "."]], [], []),
    ([["maybe", "i", "could", "try", "a", "walk", "."], ["would", "that", "help", "?"]] * 12, [], [["well", "?"]]),
]


@torch.no_grad()
def save(student: Student, context: torch.Tensor, vocabulary: Sequence[str], path: Path) -> None:
    """Word vectors are rounded to bytes. Beside the weights go the logits of the unrounded network."""
    vectors = student.word_vectors(torch.arange(len(vocabulary)))
    scales = vectors.abs().amax(1) / 127
    tensors = {"vectors": (vectors / scales[:, None]).round().to(torch.int8), "vectorScales": scales}
    tensors |= {"context.weight": context, "context.bias": torch.zeros(CLASSES)}
    for name in ("sentence", "attention", "prompt", "turn", "classes"):
        layer = getattr(student, name)
        tensors |= {f"{name}.weight": layer.weight.clone(), f"{name}.bias": layer.bias}

    # A token's terms lie in the order that kernels.wat reads them: by block, then place in the window, then filter.
    weight = student.filters.weight.view(-1, BLOCK, 3, WIDTH).transpose(1, 2).reshape(-1, WIDTH)
    bias = student.filters.bias.view(-1, 1, BLOCK).expand(-1, 3, -1).flatten() / 3
    if (vectors @ weight.T + bias).abs().max() * STEPS >= 2**15:
        raise ValueError("A filter's term does not fit 16 bits: lower STEPS.")
    tensors |= {"filters.weight": weight * STEPS, "filters.bias": bias * STEPS}
    for name in ("sentence", "prompt"):
        tensors[f"{name}.weight"][:, :FILTERS] /= STEPS
    save_file(tensors, path, {"format": FORMAT, "vocabulary": " ".join(vocabulary)})
    save_probes(student, context, vocabulary, path.with_suffix(".probes.json"))


def save_probes(student: Student, context: torch.Tensor, vocabulary: Sequence[str], path: Path) -> None:
    def text_of(sentences: list[list[str]], signs: list[str]) -> str:
        return " ".join([" ".join(words) + mark for *words, mark in sentences] + signs)

    rows = {word: row for row, word in enumerate(vocabulary)}
    turns = [encode({"sentences": own, "signs": signs, "asked": asked}, rows) for own, signs, asked in PROBES]
    shifted = student.eval()(turns)[0]
    shifted[:, :CLASSES] += memory_of(["probes"] * len(turns), shifted) @ context.T
    probes = [
        {"text": text_of(own, signs), "prompt": text_of(asked, []), "logits": [round(x, 3) for x in logits]}
        for (own, signs, asked), logits in zip(PROBES, shifted.tolist(), strict=True)
    ]
    lines = ",\n".join(json.dumps(probe, ensure_ascii=False) for probe in probes)
    path.write_text(f"[\n{lines}\n]\n", encoding="utf-8")
