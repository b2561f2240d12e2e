"""A running match: seats, receipts, deadlines, stories, messages and the master."""
