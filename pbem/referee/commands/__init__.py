"""What a seat can order, ask and tell in a mail."""
