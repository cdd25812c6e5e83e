"""The questions that were put to each release, and its answers, to set today's against.

`fixtures/release-N/make.py` asks them of the release itself, through this same module.
"""

import json
import math
import tarfile
import uuid
from dataclasses import asdict
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "fixtures" / "release-1"
SETTINGS = ["--blank", "--half-life-days=400", "--capacity=60000", "--chooser-method=tree"]
"""How its states were made."""

CAPTIONS = {
    "en": [
        "on friday anna mclaren of the bbc met van der berg, quorvex and itide in new york",
        "the water treatment plant in porto was shut on tuesday. engineers drove up to help",
        "estuary lines said the river was too high and copper bridge will open in may",
        "zelmira okonkwo told the council that mr. harrowgate had left for the north",
        "a report by the new minister says the ebola outbreak reached the old town",
    ],
    "pt": [
        "a chuva de segunda-feira alagou a baixa de lisboa e o porto",
        "a lumitejo disse que joana ferraz vai instalar painéis em setúbal",
    ],
}
JAPANESE = [
    "事業者は書類と特許を提出する。",
    "当該会社は友達と使う。",
    "病院で薬をもらって、毎日運動している。",
]
_BARE = [text.replace(",", "").replace(".", "") for text in CAPTIONS["en"]]
_PROPERTIES = ["half_life_days", "capacity", "features", "taught", "size", "evictions"]
_HISTORY = ["learned", "watched", "size", "events", "event_count", "recent"]


@cache
def recorded(name, release=1):
    return json.loads((folder(release) / f"{name}.json").read_text("utf-8"))


def folder(release):
    return FOLDER.with_name(f"release-{release}")


def unpack(name, into, release=1):
    """Unpack one of a release's archives, and return the file or folder that it holds."""
    with tarfile.open(folder(release) / f"{name}.tar.xz") as archive:
        archive.extractall(into, filter="data")
    return into / name


def differences(expected, found, where=""):
    """Yield what was lost or changed. A field may be added, and a number's last digits differ."""
    match expected, found:
        case float(), float() if ".recent.frozen_" in where:
            pass  # the release weighted these estimates wrongly, so they need only be there
        case [], [_, *_] if where.endswith(".alternatives"):
            pass  # the release had no dictionary to offer any from
        case {"lemma": "提出する", "labelled": True}, {"labelled": False}:
            # A shipped label, for a topic that was only guessed, now yields to that dictionary.
            yield from differences(expected["evidence"], found["evidence"], f"{where}.evidence")
        case "その会社は書類を出す。", "その会社は書類を提出する。":
            pass  # where the topic is given, that label now keeps the word in a rewrite too
        case {"p_inappropriate": _}, {"comparison": dict()}:
            # The score of a word in the dictionary now follows the comparison with its wording.
            rest = {key: value for key, value in expected.items() if key != "p_inappropriate"}
            yield from differences(rest, found, where)
        case dict(), dict():
            for key, value in expected.items():
                yield from differences(value, found.get(key, "missing"), f"{where}.{key}")
        case list(), list() | tuple() if len(expected) == len(found):
            for number, pair in enumerate(zip(expected, found, strict=True)):
                yield from differences(*pair, f"{where}[{number}]")
        case float(), float() | int() if math.isclose(expected, found, rel_tol=1e-4, abs_tol=1e-4):
            pass
        case _ if expected != found:
            yield f"{where}: {found!r}, where the release gave {expected!r}"


def ask_capitalizer(model):
    captions = [model.caption(text) for text in CAPTIONS["en"]]
    return {
        **{name: getattr(model, name) for name in _PROPERTIES},
        "captions": [
            {"text": caption.text, "confidences": [word.confidence for word in caption.words]}
            for caption in captions
        ],
    }


def teach_capitalizer(model, pages):
    return [asdict(model.learn_one(page["text"], page["time"])) for page in pages["en"]]


def ask_chooser(model):
    return {
        "topics": model.topics,
        "size": model.size,
        "classes": [asdict(model.classify(text)) for text in JAPANESE],
        "choices": [asdict(model.predict_one(text)) for text in JAPANESE],
    }


def teach_chooser(model, pages):
    return [
        asdict(model.learn_one(page["text"], page["time"], topic=page["topic"]))
        for page in pages["ja"]
    ]


def ask_monitor(monitor):
    return {"pages": monitor.pages, "now": monitor.now, "shift": asdict(monitor.shift())}


def teach_monitor(monitor, _pages):
    """Go on with a change that had begun when the monitor was saved, and return its alarms."""
    drifts = {page: monitor.update(**monitored(page)) for page in range(650, 900)}
    return [{"page": page, **asdict(drift)} for page, drift in drifts.items() if drift]


def monitored(page):
    subject, rate = ("budget deficit", 0.02) if page < 600 else ("Ebola outbreak", 0.2)
    return {
        "page": f"They all talked of the {subject} again that day.",
        "time": 1_700_000_000 + 3600 * page,
        "error_rate": rate + page % 7 / 1000,
    }


def ask_punctuator(model):
    return {"size": model.size, "texts": [model.predict_one(text) for text in _BARE]}


_WAYS = {
    "Punctuator": (ask_punctuator, teach_capitalizer),
    "Capitalizer": (ask_capitalizer, teach_capitalizer),
    "LexicalChooser": (ask_chooser, teach_chooser),
    "DriftMonitor": (ask_monitor, teach_monitor),
}


def examine_model(model):
    """Question a loaded model, let it learn on, and question it again."""
    ask, teach = _WAYS[type(model).__name__]
    return {"opened": ask(model), "learning": teach(model, recorded("pages")), "later": ask(model)}


def ask_server(server):
    captions = [
        server.post("truecase", {"text": text, "lang": lang, "confidence": True})[1]
        for lang, texts in CAPTIONS.items()
        for text in texts
    ]
    choices = [server.post("choose", {"text": text})[1] for text in JAPANESE]
    watched = json.loads(server.request("/v1/status")[1])["languages"]
    return {
        "captions": captions,
        "choices": choices,
        "history": {lang: {key: watched[lang][key] for key in _HISTORY} for lang in watched},
        "frozen": {lang: watched[lang]["frozen_at"] for lang in CAPTIONS},
    }


def examine_server(server):
    """Likewise for a service. The last page that it is sent is one that it has had before."""
    opened = ask_server(server.wait_until_ready())
    pages = [page for some in recorded("pages").values() for page in some]
    receipts = [server.post("pages", page)[1] for page in pages]
    server.wait_for_metric("wordtide_log_position", receipts[-2]["position"])
    return {"opened": opened, "learning": receipts, "later": ask_server(server)}


def ask_about_lessons(server):
    """Ask a service of release 2 or later about its glossaries, pairs, marks and sources."""

    def ask(route, **request):
        status, answer = server.post(route, request)
        assert status == 200, answer
        return answer

    misheard = {"text": "core vex beat reading in sao paulo", "close": True}
    return {
        "marks": [ask("truecase", text=text, lang="en", punctuate=True)["text"] for text in _BARE],
        "misheard": ask(f"feeds/{uuid.uuid4()}?lang=en&glossary=sport", **misheard)["committed"],
        "unlearned": [
            ask("truecase", text="wir sehen zorbau in köln", lang="de")["text"],
            server.post("truecase", {"text": "vamos a madrid", "lang": "es"})[1].get("text"),
        ],
        "explained": ask("explain", text="we met zorvex and blurvex in london", lang="en"),
        "rewritten": ask("rewrite", text="当該会社は書類を提出する。", topic="business")["text"],
        "sources": json.loads(server.request("/v1/sources")[1]),
    }
