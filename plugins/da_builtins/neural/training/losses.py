"""Learn from sets of allowed labels, and from a teacher where there is one."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from da_builtins.neural.training.batches import NO_GAP, UNKNOWN_GAP

_TEACHER_SHARE = 0.6
_FORBIDDEN = -1e4


def gap_loss(logits: Tensor, gaps: Tensor, taught: Tensor | None) -> Tensor:
    wanted, counted = gaps.clamp(0, 1), gaps >= 0
    if taught is not None:
        guess = taught.sigmoid()
        wanted = torch.where(gaps == UNKNOWN_GAP, guess, wanted.lerp(guess, _TEACHER_SHARE))
        counted = gaps != NO_GAP
    weights = counted * gaps.clamp(min=1)
    return binary_cross_entropy_with_logits(logits, wanted, weights, reduction="sum")


def label_loss(
    logits: Tensor, allowed: Tensor, sizes: Sequence[int], taught: Tensor | None
) -> Tensor:
    """All the dimensions together weigh at most twice as much as the acts."""
    total = logits.new_zeros(())
    start = 0
    for size in sizes:
        columns = slice(start, start + size)
        own, forbidden = logits[:, columns].log_softmax(1), ~allowed[:, columns]
        if taught is None:
            loss = -own.masked_fill(forbidden, _FORBIDDEN).logsumexp(1).sum()
        else:
            # The label says which are possible, and the teacher how they share.
            labelled = taught[:, columns].masked_fill(forbidden, _FORBIDDEN).softmax(1)
            loss = -(labelled.lerp(taught[:, columns].softmax(1), _TEACHER_SHARE) * own).sum()
        total = total + loss * (min(1, 2 / (len(sizes) - 1)) if start else 1)
        start += size
    return total


def cue_loss(logits: Tensor, wanted: Tensor, whole: Tensor) -> Tensor:
    known = ~wanted.isnan() & whole[:, None]
    return binary_cross_entropy_with_logits(
        logits[:, : wanted.shape[1]], wanted.nan_to_num(), known.float(), reduction="sum"
    )


def wrong_labels(logits: Tensor, allowed: Tensor, sizes: Sequence[int]) -> Tensor:
    """How many units are wrong, averaged over the acts and the dimensions."""
    total = logits.new_zeros(())
    if sizes:
        for own, permitted in zip(logits.split(list(sizes), 1), allowed.split(list(sizes), 1)):
            total = total + (~permitted.gather(1, own.argmax(1, keepdim=True))).sum() / len(sizes)
    return total


def best_temperature(logits: Tensor, allowed: Tensor) -> float:
    candidates = [1.05**step for step in range(-10, 25)]
    return min(
        candidates, key=lambda t: float(label_loss(logits / t, allowed, [logits.shape[1]], None))
    )
