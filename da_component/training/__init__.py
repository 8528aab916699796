"""Training a model on labelled dialogs."""
