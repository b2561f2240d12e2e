"""The end of a transaction on a match: its mails are queued, and its changes are stored."""
