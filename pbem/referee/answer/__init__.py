"""Step 5 of a mail: its receipt, and the question that the receipt asks."""
