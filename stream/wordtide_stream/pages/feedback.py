"""Turns a feedback message into a log record."""

from wordtide import names
from wordtide.japanese import check_pair
from wordtide.names import check_heard_as, check_spelling, glossary_name
from wordtide_stream.core import languages, messages
from wordtide_stream.core.feed_messages import check_feed_name
from wordtide_stream.core.messages import Feedback, Standing
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.log.records import (
    EditDecision,
    NameCorrection,
    Pair,
    SourceStanding,
    Spelling,
    Teaching,
    WordLabel,
)
from wordtide_stream.pages.naming import normal_source


def prepare(message: bytes) -> Teaching:
    match messages.decode(message, Feedback):
        case Feedback(spelling=str(spelling), lang=str(lang), word=None) as feedback:
            return _spelling(lang, spelling.strip(), feedback)
        case Feedback(word=str(word), spelling=None) as feedback if word.strip():
            if record := _about_a_word(word.strip(), feedback):
                return record
        case Feedback(source=str(source), standing=str() as given, spelling=None, word=None):
            return standing(source, given)
        case (
            Feedback(
                lang=str(lang), heard=str(heard), name=str(name), spelling=None, word=None
            ) as feedback
        ):
            return correction(lang, heard, name, feedback.refuse, feedback.feed)
    raise RejectedError(
        Reason.MALFORMED,
        "feedback needs either `lang` and `spelling`, or `lang`, `heard` and `name`, or `word` "
        "and `appropriate` or `say`, or `word`, `wording` and `accepted`, or `source` and "
        "`standing`",
    )


def standing(source: str, given: Standing) -> SourceStanding:
    if not (name := normal_source(source)):
        raise RejectedError(Reason.MALFORMED, "a source's name cannot be blank")
    return SourceStanding(name, given)


def correction(code: str, heard: str, name: str, refuse: bool, feed: str | None) -> NameCorrection:
    try:
        lang = languages.normalize(code)
        record = NameCorrection(lang, heard.strip(), name.strip(), refuse, feed)
        names.check_correction(record.correction)
    except ValueError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error
    if feed is not None:
        check_feed_name(feed)
    check_has_names(lang)
    return record


def check_has_names(lang: str) -> None:
    if lang not in names.LANGUAGES:
        known = ", ".join(names.LANGUAGES)
        raise RejectedError(Reason.NO_MODEL, f"no names are learned in {lang!r}, only in: {known}")


def _about_a_word(word: str, feedback: Feedback) -> WordLabel | Pair | EditDecision | None:
    topic = messages.normal_topic(feedback.topic)
    match feedback:
        case Feedback(wording=str(wording), appropriate=None, say=None, remove=True):
            return EditDecision(word, _checked(word, wording), None, topic)
        case Feedback(wording=str(wording), appropriate=None, say=None, accepted=bool(accepted)):
            return EditDecision(word, _checked(word, wording), accepted, topic)
        case Feedback(wording=str()) | Feedback(accepted=bool()):
            return None
        case Feedback(appropriate=bool(appropriate), say=None):
            return WordLabel(word, appropriate, topic, feedback.remove)
        case Feedback(appropriate=None, remove=True):
            return Pair(word, None, topic)
        case Feedback(appropriate=None | False, say=str(say), remove=False):
            return Pair(word, _checked(word, say), topic)
    return None


def _checked(word: str, wording: str) -> str:
    try:
        check_pair(word, wording)
    except ValueError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error
    return wording.strip()


def _spelling(code: str, spelling: str, feedback: Feedback) -> Spelling:
    heard_as = [feedback.heard_as] if isinstance(feedback.heard_as, str) else feedback.heard_as
    try:
        lang = languages.normalize(code)
        check_spelling(spelling)
        check_heard_as(*heard_as or ())
        glossary = feedback.glossary and glossary_name(feedback.glossary)
    except ValueError as error:
        raise RejectedError(Reason.MALFORMED, str(error)) from error
    if lang != languages.JAPANESE and not languages.has_case(lang):
        raise RejectedError(Reason.MALFORMED, f"{lang!r} is not written with capitals")
    if lang != languages.JAPANESE and spelling.lower() == spelling.upper():
        raise RejectedError(Reason.MALFORMED, f"{spelling!r} is Japanese, so its language is 'ja'")
    return Spelling(lang, spelling, feedback.remove, glossary, tuple(heard_as or ()), feedback.uses)
