"""Training and export of the network. Importing these modules needs the `train` extra."""
