"""The rules of each game, pure: no I/O, clock, database or mail.

What players read is in the templates. The only sentences here are English errors for the operator.
"""
