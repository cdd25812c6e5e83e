"""The table of endpoints, their handlers, and the open feeds."""
