"""The figures of docs/reference/own-codes.md."""
