"""What people ask of the server and not of one match: a new match, a rematch, their list."""
