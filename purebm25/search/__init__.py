"""What is asked of one snapshot: BM25, filters, coverage, explanations and snippets."""
