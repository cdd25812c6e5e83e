"""Applies the log's records to the models.

`kinds` lists the models, `sources` and `shares` decide how far a page's source is believed, and
`watch` keeps the figures. What a stranger's page may then teach is decided in the library.
"""
