"""Classifiers that build on a base model: `few-shot` for new codes, `adapted` for its acts."""
