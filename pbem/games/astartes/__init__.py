"""Astartes: secret, simultaneous orders in a galaxy that grows as it is explored."""
