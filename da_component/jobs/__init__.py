"""Tag many files: in order, in little memory, on every core or on Ray."""
