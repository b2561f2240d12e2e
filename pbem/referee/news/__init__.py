"""Who is told which events, and when."""
