"""From views and events to text, HTML and maps, through Jinja."""
