"""Learns the reader's second opinion from labelled mails. `docs/orders.md` has the method."""
