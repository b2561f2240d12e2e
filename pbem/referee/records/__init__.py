"""A match as a file: its public record, its whole export, and checking either."""
