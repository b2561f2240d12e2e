"""From the text that people type to typed orders, and back to canonical lines."""
