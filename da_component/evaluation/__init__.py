"""Measuring a model on labelled dialogs."""
