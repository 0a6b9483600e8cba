"""The text of a PDF, by ISO 32000. `document.read` is the way in, and names each step."""
