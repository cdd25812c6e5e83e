"""A replica: the models, the position in the log that they reflect, and the answers they give."""
