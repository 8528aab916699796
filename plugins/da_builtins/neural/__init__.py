"""The network behind `neural` and `transformer`. Only `training` needs torch."""
