"""The loop that joins mail, referee and store, and its configuration."""
