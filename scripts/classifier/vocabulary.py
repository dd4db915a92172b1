"""The student's words, each with pretrained vectors so that a word that no labelled turn has still counts.

Usage: vocabulary.py WORK
"""

import sys
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from dataset import read_lines, start, whitened
from teacher import Teacher, spelt_out

# None can be a word's spelling. The labeler looks them up by name. Beside each is what its first vector is made from.
SPECIAL = {
    "<unknown>": "something",
    "<start>": "#",
    "<end>": ";",
    "<end>.": ".",
    "<end>?": "?",
    "<end>!": "!",
    "<number>": "12",
    "<capitals>": "shouting",
    ":)": "smile",
    ":(": "sad",
    "<3": "love",
    "</3": "heartbroken",
    "...": "...",
    "!!": "!!",
    "??": "??",
}
EMOJI_BLOCKS = [range(0x2600, 0x27C0), range(0x1F300, 0x1F650), range(0x1F680, 0x1F6C6), range(0x1F90C, 0x1FB00)]
LEAST_TEXTS = 2
INPUT_DIMENSIONS, TAUGHT_DIMENSIONS = 256, 160


def build_vocabulary(examples: Sequence[dict], teacher: Teacher) -> list[str]:
    """The special rows, then by frequency the encoder's whole words, the words of several training texts, and emoji."""
    counts = Counter()
    for example in examples:
        if example["use"] != "tune":
            tokens = {word for sentence in example["sentences"] for word in sentence[:-1]} | set(example["signs"])
            counts.update(dict.fromkeys(tokens, 0.5 if example["use"] == "general" else 1))
    pretrained = {piece for piece in teacher.tokenizer.get_vocab() if piece.isalpha()}
    words = pretrained | {word for word, count in counts.items() if count >= LEAST_TEXTS}
    kept = {word for word in words if word.isascii() and word[0].isalpha()}
    emoji = {chr(code) for block in EMOJI_BLOCKS for code in block if unicodedata.category(chr(code)) == "So"}
    return [*SPECIAL, *sorted(kept | emoji, key=lambda word: (-counts[word], word))]


@torch.no_grad()
def word_vectors(vocabulary: Sequence[str], teacher: Teacher) -> torch.Tensor:
    """Each word's vector in the encoder's input table, and the teacher's reading of the word alone."""
    texts = [SPECIAL.get(word) or spelt_out(word).strip(" ()") for word in vocabulary]
    table = teacher.encoder.get_input_embeddings().weight.float()
    pieces = teacher.tokenizer(texts, add_special_tokens=False)["input_ids"]
    inputs = torch.nn.functional.normalize(torch.stack([table[row].sum(0) for row in pieces]))
    taught = teacher.embed_all([{"text": text} for text in texts])
    return torch.cat([whitened(inputs, INPUT_DIMENSIONS), whitened(taught, TAUGHT_DIMENSIONS)], 1)


def main(work: Path) -> None:
    start(0)
    teacher = Teacher().load(work)
    words = build_vocabulary(read_lines(work / "examples.jsonl"), teacher)
    torch.save({"words": words, "vectors": word_vectors(words, teacher)}, work / "vocabulary.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
