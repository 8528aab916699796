"""Dialogs, turns, units and words, and how they are checked and serialised."""
