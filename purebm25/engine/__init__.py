"""Postings and ranking. Knows terms and document numbers, and nothing of text or files."""
