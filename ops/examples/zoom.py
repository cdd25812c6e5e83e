"""Shows a feed's committed text as the captions of a Zoom meeting.

export ZOOM_CAPTION_URL='...'  # the meeting's "API token" for captions, which is a secret
python ops/examples/zoom.py http://127.0.0.1:8765/v1/feeds/studio/events en-US

If the service has a token, set WORDTIDE_TOKEN. The read-only one will do.
"""

import json
import os
import random
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from urllib.parse import urlencode

import urllib3
from urllib3.exceptions import HTTPError

ATTEMPTS = 7  # the waits between them double from 0.1 s, and come to 6.3 s at most


def committed(events_url: str) -> Iterator[str]:
    """Yield the feed's text for ever. A lost connection is taken up after the last whole event."""
    token = os.environ.get("WORDTIDE_TOKEN")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    while True:
        with suppress(HTTPError):
            stream = urllib3.request(
                "GET", events_url, headers=headers, preload_content=False, retries=False, timeout=60
            )
            if 300 <= stream.status < 500 and stream.status != 429:
                sys.exit(f"The feed was refused with {stream.status}: {stream.data.decode()}")
            fields: dict[bytes, bytes] = {}
            for line in stream:
                name, _, value = line.partition(b":")
                fields[name] = value.strip()
                if line == b"\n":
                    if b"id" in fields:
                        headers["Last-Event-ID"] = fields[b"id"].decode()
                    yield json.loads(fields.get(b"data", b"{}")).get("committed", "")
                    fields = {}
        print("The feed is out of reach; trying again.", file=sys.stderr)
        time.sleep(1)


def ask_zoom(method: str, url: str, body: bytes | None = None) -> bytes | None:
    """Return Zoom's answer, or None if it has kept failing. Zoom says to retry every failure."""
    headers = {"Content-Type": "text/plain; charset=utf-8"}
    for attempt in range(ATTEMPTS):
        time.sleep(attempt and random.uniform(0, 0.05 * 2**attempt))
        try:
            got = urllib3.request(method, url, body=body, headers=headers, retries=False, timeout=3)
        except HTTPError as error:
            problem = type(error).__name__  # its message may hold the URL
        else:
            if got.status == 200:
                return got.data
            problem = f"status {got.status}"
    print(f"Zoom did not take a {method}: {problem}.", file=sys.stderr)
    return None


def send(texts: SimpleQueue[str], caption_url: str, lang: str, last_seq: int) -> None:
    """Post all the text that waits. A retry keeps its number, and what Zoom never takes is lost."""
    for seq in count(last_seq + 1):
        text = texts.get()
        while not texts.empty():
            text += texts.get()
        ask_zoom("POST", f"{caption_url}&{urlencode({'seq': seq, 'lang': lang})}", text.encode())


def main(events_url: str, lang: str = "en-US") -> None:
    caption_url = os.environ.get("ZOOM_CAPTION_URL", "").strip()
    if "/closedcaption?" not in caption_url:
        sys.exit("Set ZOOM_CAPTION_URL to the meeting's caption URL, which has /closedcaption?")
    while (last := ask_zoom("GET", caption_url.replace("?", "/seq?", 1))) is None:
        print("Waiting for the meeting to start.", file=sys.stderr)
    texts = SimpleQueue[str]()
    arguments = texts, caption_url, lang, int(last.strip() or 0)
    threading.Thread(target=send, args=arguments, daemon=True).start()
    for text in filter(None, committed(events_url)):
        texts.put(text)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main(*sys.argv[1:])
