"""A regular package, or the `tests` that Pgx installs would be imported instead."""
