"""The functions that turn the slots of the commands common to every game into those commands."""
