"""From text to terms, and from terms back to places in the text. Knows nothing of scores."""
