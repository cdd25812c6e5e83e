"""How far each kind of evidence is trusted. `ops/starter/fit_mix.py` prints these numbers."""

from typing import NamedTuple

import numpy as np

Logits = tuple[float, float, float, float]  # for no mark, a comma, a full stop and a question mark


class Mix(NamedTuple):
    online: float  # multiplies the punctuator's logits
    encoder: float  # multiplies the encoder's logits
    bias: Logits
    threshold: float  # a comma, or a sentence's end, is made where its probability is above this


ONLINE_ALONE = Mix(1.0, 0.0, (0.0, 0.0, 0.0, 0.0), 0.26)
# Other starters have read little but parliaments, and would put commas into short sentences.
OTHER_LANGUAGES = ONLINE_ALONE._replace(threshold=0.33)
# Japanese was tuned on chat, speeches and columns, and `fit_mix.py` does not print its numbers.
FOR_JAPANESE = Mix(1.0, 0.0, (0.0, 0.0, 0.15, 0.15), 0.31)
UNFINISHED_ODDS = 0.3  # of an end after a noun, a particle or a plain form: chat has too many
WITH_ENCODER = {
    "en": Mix(0.13, 0.85, (0.0, 2.46, 2.78, 5.03), 0.36),
    "multilingual": Mix(0.27, 0.75, (0.0, 1.61, 2.46, 3.99), 0.32),
}

# What the punctuator's logits lack, 0 to 5 or more words before speech stops: pages run on.
NEAR_END_LOGITS = np.array(
    [
        [0.0, 0.0, 0.17, 0.17],
        [0.0, -0.57, -1.31, -1.31],
        [0.0, -0.31, -1.66, -1.66],
        [0.0, -0.16, -1.47, -1.47],
        [0.0, 0.0, -1.25, -1.25],
        [0.0, 0.0, 0.0, 0.0],
    ]
)

# What a pause adds to the logits. Between these lengths, in seconds, it is interpolated.
PAUSE_SECONDS = np.array([0.0, 0.04, 0.25, 0.5, 1.0, 2.0])
PAUSE_LOGITS = np.array(
    [
        [0.0, -0.37, -1.37, -1.37],
        [0.0, 0.39, -0.3, -0.3],
        [0.0, 0.32, -0.04, -0.04],
        [0.0, 0.8, 1.26, 1.26],
        [0.0, -0.13, 2.1, 2.1],
        [0.0, -1.23, 2.1, 2.1],
    ]
)
# In Japanese these multiply a pause's logits for an end: after a final form, and in other cases.
# After any other form, the weighty logit goes to a comma.
WEIGHTY_PAUSE, UNSURE_PAUSE = 2.0, 0.5
# Punctuated Japanese gains an end only where timing adds this much, as a new speaker does or half
# a second after a final form, and the words alone make it this likely.
CLEAR_BREAK, SURE_END = 2.5, 0.95
NEW_SPEAKER_LOGITS = np.array([0.0, -0.98, 6.21, 6.21])

# The weight and the bias of each encoder's log odds of a capital.
CASE_WEIGHTS = {"en": (0.64, 0.35), "multilingual": (0.54, 0.3)}
