"""The most that the service accepts. docs/messages.md lists these for users."""

MESSAGE_BYTES = 16 * 2**20
"""A page, a request or a log record, as it is sent."""

REQUEST_CHARACTERS = 200_000
"""The text of one request. Requests share a thread, so a longer one would hold up captions."""

REQUEST_WORDS_BYTES = 4 * 2**20
"""The `words` of one request, as JSON."""

NAME_CHARACTERS = 200
"""A topic, a feed, or a word in feedback."""

ID_CHARACTERS = 4_000
"""The id of a request, which may well be a URL."""

LANGUAGES = 32
"""Languages in one state."""

FEEDS = 10_000
"""Live feeds open on one replica. Past this or the next limit, the idlest is closed."""

FEEDS_BYTES = 128 * 2**20
"""The memory that they take in all."""

FEED_IDLE_SECONDS = 600
"""How long a silent feed is remembered."""

CAPTIONS_IDLE_SECONDS = 3600
"""Likewise for a caption feed, whose track may be fetched after the programme."""

TRACK_BYTES = 2**20
"""Of a caption feed's WebVTT, which is some ten hours of speech. Its oldest cues go first."""

BACKLOG_RECORDS = 100_000
"""Records not yet learned, past which HTTP takes no more pages."""

CONNECTIONS = 512
"""HTTP connections open at once."""

READERS = 256
"""Of those, streams of events."""

WEBSOCKETS = 128
"""And WebSockets. So a crowd of readers keeps no recogniser out, and neither keeps out a post."""

FRAME_BYTES = 2**20
"""A message on a WebSocket. A whole recording's may be posted instead."""

READER_BYTES = 2**20
"""Of events that wait for one reader, past which it is dropped."""

HEADER_SECONDS = 10
"""For a client to send the headers of a request."""

BODY_SECONDS = 30
"""And then its body."""

KEEP_ALIVE_SECONDS = 65
"""Of silence between requests: longer than the minute for which proxies commonly reuse a socket."""

BODIES_BYTES = 128 * 2**20
"""All the bodies in hand at once."""

SMALL_BODY_BYTES = 2**16
"""Of each body, which do not count towards that, so that large pages never keep captions out."""

REMEMBERED_PAGES = 500_000
"""How many of the latest pages a repeat is recognised among."""

REMEMBERED_SKETCHES = 50_000
"""And a near-duplicate, among those that have a source."""

SOURCES = 20_000
"""Sources in the table. Past this, the one that has been silent longest is forgotten."""

RATIONED_CHARACTERS = 20_000
"""What the punctuator reads of a page from a source that is not trusted."""

STANDINGS = 100_000
"""Sources that are blocked or trusted."""

EXPLAINED_CHARACTERS = 5_000
"""The text of a request for an explanation."""

HTML_DEPTH = 200
"""Elements inside one another in a page."""

HTML_TAGS = 200_000
"""Tags in a page, counting every `<`. News pages have a few thousand."""

HTML_ATTRIBUTES = 256
"""Attributes on one element."""

MARKDOWN_CHARACTERS = 1_000_000
"""A Markdown file, which is one page."""

EXPANSION = 200
"""How many times its own size a compressed file may grow. Text grows 3 to 10 times."""
