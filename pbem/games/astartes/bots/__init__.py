"""The one player that the server has: bots' seats, the autopilot and the demo all use it."""
