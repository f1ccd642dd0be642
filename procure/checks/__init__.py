"""Turns claims into findings. Nothing here reads a file or the clock."""
