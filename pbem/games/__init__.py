"""The rules of each game, pure: no I/O, clock, database, mail or wording."""
