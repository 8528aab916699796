"""Memory-based tagging in one dimension or many (Rosset and Lamel 2004)."""

from da_builtins.classifiers.memory_based.classifier import MemoryBasedClassifier

__all__ = ["MemoryBasedClassifier"]
