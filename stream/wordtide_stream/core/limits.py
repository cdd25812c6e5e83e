"""The most that the service accepts. docs/messages.md lists these for users."""

MESSAGE_BYTES = 16 * 2**20
"""A page, a request or a log record, as it is sent."""

RECORDING_BYTES = 256 * 2**20
"""A recogniser's message that is given to `wordtide caption`, which may hold many hours."""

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
"""Live feeds open on one replica. Past this or the next limit, one is closed."""

FEEDS_BYTES = 128 * 2**20
"""The memory that all the open feeds take."""

FEED_IDLE_SECONDS = 600
"""How long a silent truecase feed is remembered."""

PROGRAMME_IDLE_SECONDS = 3600
"""The silence that ends a caption feed's programme. Its next message begins another."""

PROGRAMME_SECONDS = 86_400
"""The longest programme that is kept whole. The start of a longer one expires before its end."""

LISTED_PROGRAMMES = 1_000
"""The most programmes that the list of feeds shows."""

UNSAVED_BYTES = 64 * 2**20
"""The changes to feeds that wait in memory while the disk is full. Past this, the oldest go."""

BACKLOG_RECORDS = 100_000
"""Records not yet learned, past which HTTP takes no more pages."""

CONNECTIONS = 512
"""HTTP connections open at once."""

READERS = 256
"""Streams of events open at once."""

WEBSOCKETS = 128
"""WebSockets open at once. They have their own limit, so that readers keep no recogniser out."""

FRAME_BYTES = 2**20
"""A message on a WebSocket. A whole recording's may be posted instead."""

READER_BYTES = 2**20
"""The size of the events that wait for one reader, past which it is dropped."""

HEADER_SECONDS = 10
"""The time that a client has to send the headers of a request."""

BODY_SECONDS = 30
"""The time that it then has to send the body."""

KEEP_ALIVE_SECONDS = 65
"""The silence allowed between requests. Proxies commonly reuse a socket for up to a minute."""

BODIES_BYTES = 128 * 2**20
"""The total size of the request bodies that are in memory at once."""

SMALL_BODY_BYTES = 2**16
"""The part of each body that does not count towards that, so large pages keep no caption out."""

REMEMBERED_PAGES = 500_000
"""How many of the latest pages a repeat is recognised among."""

REMEMBERED_SKETCHES = 50_000
"""How many of the latest pages with a source a near-duplicate is recognised among."""

SOURCES = 20_000
"""Sources in the table. Past this, the one that has been silent longest is forgotten."""

RATIONED_CHARACTERS = 20_000
"""What the punctuator reads of a page from a source that is not trusted."""

STANDINGS = 100_000
"""Sources that are blocked or trusted."""

JAPANESE_CHARACTERS = 100_000
"""What the punctuator reads of any Japanese page, whose record also holds all its words."""

EXPLAINED_CHARACTERS = 5_000
"""The text of a request for an explanation."""

LISTED_NAMES = 10_000
"""The names that one request may ask for."""

USES = 10**9
"""The `uses` of a spelling in feedback."""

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
