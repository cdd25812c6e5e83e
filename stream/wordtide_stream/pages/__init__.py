"""Turns crawlers' messages and files into log records. Nothing here keeps state."""
