import io
import sys

import pytest

from wordtide_stream.core.rejection import RejectedError
from wordtide_stream.pages.documents import prepare
from wordtide_stream.pages.files.reading import read_pages


def outcome(message):
    try:
        return message if isinstance(message, RejectedError) else prepare(message)
    except RejectedError as error:
        return error


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save a file, and return the document or error of each of its pages."""
    monkeypatch.chdir(tmp_path)

    def read(name, content, **options):
        data = content.encode() if isinstance(content, str) else content
        if name == "-":
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        else:
            (tmp_path / name).write_bytes(data)
        return [outcome(page.message) for page in read_pages([name], **options)]

    return read
