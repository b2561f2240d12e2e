"""The end of a transaction: everybody is told, and all is stored."""
