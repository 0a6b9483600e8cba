"""Keeping an index equal to its files: scan them, plan what to do with each, and apply that."""
