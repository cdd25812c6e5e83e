"""Decides what a page may teach, by where it came from. docs/sources.md explains it to users.

There is one rule. A starter, a page with no source and a trusted page are established usage, and
are believed. Any other page is a stranger's, whether its site came first or last. A stranger may
add what is new, and repeating itself adds nothing. To change established usage it takes several
sources that have each earned a record by agreeing with that usage.

`roster` keeps the records, `spellings` and `votes` apply the rule to case, and `marks` applies it
to punctuation. `withdrawal` takes back what only blocked sources gave.
"""
