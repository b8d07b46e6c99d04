"""Guided cases on the Learn page: working through one, and writing or opening a file."""
