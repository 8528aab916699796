"""Semantic classification trees (Mast et al. 1996, 3.3)."""

from da_builtins.classifiers.sct.classifier import TreeClassifier

__all__ = ["TreeClassifier"]
