"""Records, the immutable snapshot that holds them, and the edits that make the next one."""
