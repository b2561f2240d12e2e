"""Step 1 of a mail: which seat it comes from, or why it is not read."""
