"""Whom a page is from, and whether it is believed, blocked or a stranger's.

`sources` holds the rule. `naming` finds a page's source, `shares` limits how much one stranger may
send, and `repeats` and `sketches` keep a text from counting twice. What a stranger's page may then
teach is decided in the library, by `wordtide._trust`.
"""
