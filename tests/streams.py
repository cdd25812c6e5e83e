"""Seeded streams of made-up pages, whose words follow Zipf's law as a real language's do."""

import random
from itertools import accumulate, product

DAY = 86_400
START = 1_600_000_000  # 13 September 2020

_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdklmnprst", "aeiou")]

WRITTEN_JAPANESE = "当該企業は多額の資産を有する。政府は予算の方針を発表した。"
SPOKEN_JAPANESE = "友達と試合を見に行ったんですよ。あの選手、すごく速かったですね。"


class Source:
    """A writer with a vocabulary of its own, in which every seventh word is a name."""

    def __init__(self, seed, size=1_500):
        self._chance = random.Random(seed)
        words = dict.fromkeys("".join(self._chance.sample(_SYLLABLES, 3)) for _ in range(size))
        self.words = [word.title() if n % 7 == 6 else word for n, word in enumerate(words)]
        self._ranks = list(accumulate(1 / (n + 2) for n in range(len(self.words))))

    def page(self, phrase=""):
        """Return a page short enough to be sampled whole, with the phrase inside a sentence."""
        words = self._chance.choices(self.words, cum_weights=self._ranks, k=32)
        return " ".join(["The", *words[:16], *phrase.split(), *words[16:]]) + "."

    def pages(self, count, phrase=""):
        return [self.page(phrase) for _ in range(count)]


def dated(texts, lang="en"):
    """Return messages for the pages topic, a day apart."""
    return [{"text": text, "lang": lang, "time": START + n * DAY} for n, text in enumerate(texts)]


def japanese(count):
    """Return messages that are by turns written pages on business and spoken ones on sport."""
    kinds = [(WRITTEN_JAPANESE, "business"), (SPOKEN_JAPANESE, "sport")]
    return [
        {
            "text": f"{text * 3}{'海' * (n + 1)}",
            "topic": topic,
            "lang": "ja",
            "time": START + n * DAY,
        }
        for n in range(count)
        for text, topic in [kinds[n % 2]]
    ]
