"""One module a command. Each has `add_parser` and `run`, and imports heavy libraries only when run."""
