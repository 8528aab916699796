"""Polygrams (Mast et al. 1996, 3.2), shared by a segmenter, a classifier and a sequence model."""
