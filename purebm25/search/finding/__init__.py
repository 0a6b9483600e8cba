"""`find`: what a person typed, by words. Nothing here is loaded until it is called."""
