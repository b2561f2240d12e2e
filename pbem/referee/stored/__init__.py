"""The referee's stored documents. Their field names and tags are part of the format."""
