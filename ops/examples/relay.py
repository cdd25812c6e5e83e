"""Sends a recogniser's messages, one a line, to a feed's WebSocket, and prints the transcript.

recogniser | python ops/examples/relay.py 'ws://127.0.0.1:8765/v1/feeds/studio?lang=en'

If the service has a token, set WORDTIDE_TOKEN.
"""

import json
import os
import sys
import threading

from websockets.sync.client import ClientConnection, connect


def send(feed: ClientConnection) -> None:
    for line in sys.stdin:
        feed.send(line)
    feed.send(json.dumps({"close": True, "id": "last"}))


def main(url: str) -> None:
    token = os.environ.get("WORDTIDE_TOKEN")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with connect(url, additional_headers=headers, proxy=None) as feed:
        threading.Thread(target=send, args=[feed], daemon=True).start()
        for result in map(json.loads, feed):
            if "error" in result:
                print(result["error"], file=sys.stderr)
            print(result["committed"], end="", flush=True)
            if result.get("id") == "last":
                break
    print()


if __name__ == "__main__":
    main(*sys.argv[1:])
