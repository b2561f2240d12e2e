"""Which seat, if any, a stored mail comes from, and what becomes of one that proves none."""
