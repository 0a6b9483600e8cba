"""An index as one file. docs/file-format.md describes the bytes."""
