"""What a turn's labels know of earlier turns. src/instruments/labelers/builtin/context.ts is the same arithmetic."""

from collections.abc import Sequence

import torch
from dataset import SCORED, log_probabilities

# The newest turn's share of the running mean.
NEWEST = 0.25
# Probabilities are kept less these, so that a first turn remembers even odds, and is not marked out as the first.
EVEN_ODDS = torch.tensor([1 / 4] * 4 + [1 / 3] * 3)


def memory_of(conversations: Sequence[str], logits: torch.Tensor) -> torch.Tensor:
    """For turns in order, each given by its conversation: how the turn before leant, and the running mean of that."""
    leanings = log_probabilities(logits)[:, :SCORED].exp() - EVEN_ODDS
    memory = torch.zeros(len(logits), 2, SCORED)
    for place in range(1, len(logits)):
        if conversations[place] == conversations[place - 1]:
            last, mean = leanings[place - 1], memory[place - 1, 1]
            is_second = place == 1 or conversations[place] != conversations[place - 2]
            memory[place] = torch.stack([last, last if is_second else mean.lerp(last, NEWEST)])
    return memory.flatten(1)
