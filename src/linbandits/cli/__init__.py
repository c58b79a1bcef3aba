"""The `linbandits` command: one module a subcommand."""
