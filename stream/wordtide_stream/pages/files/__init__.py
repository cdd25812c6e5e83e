"""Reads the pages out of files, with a reader for each format."""
