"""Turn the evidence for each class into a probability that can be trusted."""

import numpy as np
from numpy.typing import NDArray

from da_component.plugin import Floats

_PULL_ON_MIX, _PULL_ON_BIASES = 20.0, 3.0
_ROUNDS = 25


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(1, keepdims=True))
    shares: Floats = powers / powers.sum(1, keepdims=True)
    return shares


def calibrate(
    evidence: Floats, allowed: NDArray[np.bool_], usual_mix: Floats, log_prior: Floats
) -> tuple[Floats, Floats]:
    """The mix of the kinds of evidence, and the class biases, that best predict `allowed`.

    `evidence` is by unit, class and kind. Thin data leaves the usual mix and the prior.
    """
    split = len(usual_mix)
    start = np.concatenate([usual_mix, log_prior])
    pull = np.repeat([_PULL_ON_MIX, _PULL_ON_BIASES], [split, len(log_prior)])

    def assess(values: Floats) -> tuple[float, Floats]:
        shares = softmax(evidence @ values[:split] + values[split:]) + 1e-30
        fit = np.log((shares * allowed).sum(1)).sum()
        return float((pull * (values - start) ** 2).sum() / 2 - fit), shares

    values = start
    loss, shares = assess(values)
    for _ in range(_ROUNDS):
        slope, curvature = _derivatives(evidence, allowed, shares)
        slope, curvature = slope + pull * (values - start), curvature + np.diag(pull)
        # A negative share could reverse the evidence of a very long or very short unit.
        free = (np.arange(len(values)) >= split) | (values > 0) | (slope < 0)
        step = np.zeros(len(values))
        step[free] = np.linalg.solve(curvature[free][:, free], slope[free])
        for size in 0.5 ** np.arange(8):
            trial = values - size * step
            trial[:split] = trial[:split].clip(0)
            trial_loss, trial_shares = assess(trial)
            if trial_loss < loss - 0.01:
                values, loss, shares = trial, trial_loss, trial_shares
                break
        else:
            break
    return values[:split], values[split:]


def _derivatives(
    evidence: Floats, allowed: NDArray[np.bool_], shares: Floats
) -> tuple[Floats, Floats]:
    """The slope and curvature of the log loss, for Newton's method."""
    error = shares - shares * allowed / (shares * allowed).sum(1, keepdims=True)
    centred = evidence - shares[:, None] @ evidence
    weighted = centred * shares[..., None]
    slope = np.concatenate([np.tensordot(error, centred), error.sum(0)])
    of_mix, crossed = np.tensordot(weighted, centred, ((0, 1), (0, 1))), weighted.sum(0)
    of_biases = np.diag(shares.sum(0)) - shares.T @ shares
    return slope, np.block([[of_mix, crossed.T], [crossed, of_biases]])
