import pytest

from wordtide import Capitalizer

# Model-written. They hold the names of the test cases, in other sentences than the cases have.
_PAGES = {
    "en": [
        "They said that we can't go, and I think it's late. Then I won’t ask the players' coach.",
        "The seats on trains cost more today, plus tax. A well-known map has more faces on it.",
        "Heavy rain reached Lisbon and London at five o'clock, when the bus arrived at the gate.",
        "The talks ended when NATO left Paris on Monday, and the BBC reviewed the show on YouTube.",
        "In its 21st year the city gets a 5G mast. So we won, but it is not yet time to stay home.",
        "A friend of Dr. Watson came after 7 p.m. yesterday. So Watson saw you wait in the park.",
        "We toured New York and took the new road. The plant in New York is shut, or ready to go.",
        "We like the new bus and see that a new plant opened. People are going to ask for more.",
    ],
    "de": ["Heute kommt der Zug am Montag nicht, weil die Straße in Berlin gesperrt ist."],
    "pt": ["Ontem fomos do porto ao sul, e ela mora no Rio Grande do Sul. O rio é grande."],
    "es": ["No sé dónde queda la estación de Madrid."],
}


@pytest.fixture
def trained():
    """Make a model that has read a few pages of a language."""

    def train(lang="en", **settings):
        model = Capitalizer(**settings)
        for page in _PAGES[lang] * 5:
            model.learn_one(page)
        return model

    return train


@pytest.fixture
def model(trained):
    return trained()
