"""Finds stiff expressions, words them for speech, and lets the counts choose.

`dictionary` says what may replace what, `matching` finds it in `sentences`, `grammar` fits each
wording to its place by `inflection`, `comparison` weighs them, and `proposals` gives the verdict.
`finding` joins these steps.
"""
