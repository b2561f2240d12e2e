"""All that the referee can say, as named values. Templates hold their words."""
