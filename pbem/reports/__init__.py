"""Turns views and events into text, HTML and maps, through Jinja."""
