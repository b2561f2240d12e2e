"""Step 2 of a mail: what its text means. Nothing here changes the match."""
