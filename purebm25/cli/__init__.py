"""The command line, which is a client of `Index` like any other."""
