"""What is asked of one snapshot: filters, coverage, explanations, snippets and `find`."""
