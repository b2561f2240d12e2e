"""The referee's stored documents."""
