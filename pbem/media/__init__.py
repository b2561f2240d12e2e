"""Scales pictures and takes the text out of documents, in a process of its own."""
