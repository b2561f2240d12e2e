"""Finds the questions in a mail, and what each is about."""
