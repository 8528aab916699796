"""The figures of docs/own-codes.md."""
