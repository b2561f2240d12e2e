"""A second opinion on what the grammar read, learned from labelled mails."""
