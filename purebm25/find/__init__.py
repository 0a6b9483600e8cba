"""`find` and `suggest`: what a person typed, by words. Start at request.py."""
