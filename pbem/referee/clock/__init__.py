"""What happens to a match as time passes."""
