"""Turn the probabilities of boundaries into spans of words."""

from da_component.view import Floats
from da_component.words import Range


def cut_at(boundaries: Floats, threshold: float) -> list[Range]:
    """End a unit wherever the probability is above the threshold, and at the last word."""
    probabilities = boundaries.tolist()
    stops = [stop for stop, p in enumerate(probabilities[:-1], 1) if p > threshold]
    return list(zip([0, *stops], [*stops, len(probabilities)]))
