"""MIME in and out, IMAP, SMTP and Maildir. Knows no game."""
