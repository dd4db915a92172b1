"""Fine-tunes a pretrained encoder on the `train` turns.

Usage: teacher.py WORK STAGE, for stage 1, and then for 2 and 3, which can run side by side.
"""

import random
import sys
import time
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import torch
from dataset import CLASSES, batches_by_length, cross_entropy, labelled, one_hot, read_lines, start
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/all-mpnet-base-v2"
# Dropping the top two of the twelve layers and freezing the bottom four saves 40% of the time.
LAYERS, FROZEN_LAYERS = 10, 4
FIRST_TOKENS, LAST_TOKENS, PROMPT_TOKENS = 36, 44, 14
# A turn longer than this speaks for itself, and is read without the therapist's words.
LONGEST_PROMPTED = 24
# The learning rate at the start and at the end of each pass over the turns.
STAGES = {"1": (1.2e-4, 8e-5), "2": (9e-5, 0.0), "3": (9e-5, 0.0)}
# A later pass sees every public turn, half of the model-written turns of these files, and a fifth of the others.
FAVOURED_FILES = ("simulated", "chat-3", "chat-4", "loose-crisis-veiled", "loose-out-of-role")
LAYER_DECAY = 0.9


def spelt_out(text: str) -> str:
    """The encoder knows no emoji, so each is replaced by its Unicode name."""
    return "".join(f" ({unicodedata.name(c).lower()}) " if unicodedata.category(c) == "So" else c for c in text)


class ByteLinear(torch.nn.Module):
    """A trained layer in 8-bit integers, which multiply twice as fast as bfloat16. Each token has its own scale."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach().float()
        self.scales = weight.abs().amax(1) / 127
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().to(torch.int8), None)
        self.bias = layer.bias.detach().bfloat16()

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        scales = (values.abs().amax(-1, keepdim=True) / 126).bfloat16()
        rounded = (values.float() / scales.float()).add_(128.5).to(torch.int32).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 128, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.bfloat16, "none", [], ""
        )
        return torch.addcmul(self.bias, products, scales)


def to_bytes(part: torch.nn.Module) -> None:
    for module in list(part.modules()):
        for name, child in module.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(module, name, ByteLinear(child))


class Teacher(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(ENCODER)
        self.encoder = AutoModel.from_pretrained(
            ENCODER, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0, add_pooling_layer=False
        )
        del self.encoder.encoder.layer[LAYERS:]
        self.encoder.requires_grad_(False)
        self.encoder.encoder.layer[FROZEN_LAYERS:].requires_grad_(True)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, CLASSES)

    def load(self, work: Path, stages: Sequence[str] = ("2", "3")) -> "Teacher":
        """The mean of the stages' weights (Wortsman et al., 2022). A layer that was in bytes stays as pretrained."""
        states = [torch.load(work / f"teacher-{stage}.pt") for stage in stages]
        means = {name: sum(state[name] for state in states) / len(states) for name in states[0]}
        self.load_state_dict(means, strict=False)
        return self

    def tokenise(self, examples: Sequence[dict]) -> list[tuple[list[int], int]]:
        """Each turn's tokens, after the therapist's, and where its own begin. A long turn loses its middle."""

        def pieces(field: str) -> list[list[int]]:
            texts = [spelt_out(example.get(field, "")) for example in examples]
            return self.tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]

        opening, close = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = []
        for text, prompt in zip(pieces("text"), pieces("prompt"), strict=True):
            before = (
                [opening, *prompt[-PROMPT_TOKENS:], close] if prompt and len(text) <= LONGEST_PROMPTED else [opening]
            )
            rows.append(([*before, *text[:FIRST_TOKENS], *text[FIRST_TOKENS:][-LAST_TOKENS:], close], len(before)))
        return rows

    def embed(self, rows: Sequence[tuple[list[int], int]]) -> torch.Tensor:
        padding = self.tokenizer.pad_token_id
        tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row, _ in rows], True, padding)
        mask = tokens != padding
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state.float()
        own = mask & (torch.arange(tokens.shape[1]) >= torch.tensor([first for _, first in rows])[:, None])
        return (states * own[..., None]).sum(1) / own.sum(1, keepdim=True)

    @torch.no_grad()
    def embed_all(self, examples: Sequence[dict]) -> torch.Tensor:
        """Leaves the encoder in bytes and bfloat16, which is faster but unfit for more training."""
        to_bytes(self.encoder)
        self.encoder.bfloat16()
        rows = self.tokenise(examples)
        vectors = torch.empty(len(rows), self.head.in_features)
        for batch in batches_by_length([len(row) for row, _ in rows], 1024, 512):
            vectors[batch] = self.embed([rows[index] for index in batch])
        return vectors


def worth_a_step(example: dict) -> bool:
    """Most simulated turns are long, negative tellings of the problem. A third of them a pass teach as much as all."""
    commonplace = (example["nep"], example["valence"]) == ("problem", "negative") and len(example["text"]) > 250
    return not (commonplace or "emotion" not in example) or random.random() < 1 / 3


def is_in(stage: str, place: int, example: dict) -> bool:
    if stage == "1" or example["source"] != "written":
        return True
    return (place + int(stage)) % (2 if example["id"].startswith(FAVOURED_FILES) else 5) == 0


def train(teacher: Teacher, examples: list[dict], first_rate: float, last_rate: float) -> None:
    rows, truth = teacher.tokenise(examples), one_hot(examples)
    batches = batches_by_length([len(row) for row, _ in rows], 900, 32)
    layers = reversed(teacher.encoder.encoder.layer[FROZEN_LAYERS:])
    groups = [{"params": layer.parameters(), "lr": LAYER_DECAY**depth} for depth, layer in enumerate(layers)]
    optimiser = torch.optim.AdamW([*groups, {"params": teacher.head.parameters(), "lr": 20.0}], fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1) * (first_rate + (last_rate - first_rate) * step / len(batches))
    )
    losses = []
    for step, batch in enumerate(batches):
        loss = cross_entropy(teacher.head(teacher.embed([rows[index] for index in batch])), truth[batch])
        optimiser.zero_grad()
        (loss.sum() / 24).backward()
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), 2.0, foreach=True)
        optimiser.step()
        schedule.step()
        losses += loss.tolist()
        if step % 25 == 0:
            print(
                f"step {step} of {len(batches)}, {time.process_time():.0f} s: {sum(losses) / len(losses):.3f}",
                flush=True,
            )
            losses = []


def main(work: Path, stage: str) -> None:
    start(int(stage))
    examples = read_lines(work / "examples.jsonl")
    turns = [t for place, t in enumerate(labelled(examples, "train")) if is_in(stage, place, t) and worth_a_step(t)]
    teacher = Teacher()
    if stage != "1":
        teacher.load(work, ["1"])
        to_bytes(teacher.encoder.encoder.layer[:FROZEN_LAYERS])
    train(teacher, turns, *STAGES[stage])
    torch.save(teacher.state_dict(), work / f"teacher-{stage}.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
