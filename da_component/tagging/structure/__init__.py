"""The structure that a writer gave a turn: paragraphs, lists, headings, code, tables and JSON."""
