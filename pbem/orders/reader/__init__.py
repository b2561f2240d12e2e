"""The steps by which a mail's text becomes commands. `docs/orders.md` lists them in order."""
