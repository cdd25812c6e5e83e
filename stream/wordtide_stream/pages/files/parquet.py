"""Parquet, with a page in each row."""

from collections.abc import Iterator
from typing import Any

from wordtide import WordtideError
from wordtide_stream.core.rejection import Reason, RejectedError
from wordtide_stream.pages import fields
from wordtide_stream.pages.files import streams
from wordtide_stream.pages.files.entries import Fields, Numbered

_BATCH_ROWS = 32
_BUFFER_BYTES = 2**20  # without one, a column of a whole row group is read at once


def read(stream: streams.Stream, own_names: fields.OwnNames) -> Iterator[Numbered]:
    try:
        import pyarrow.parquet
    except ImportError:  # end the run, or it could succeed after learning only the other files
        raise WordtideError("Parquet needs pyarrow: pip install 'wordtide[parquet]'") from None

    number = expanded = 0
    with stream.seekable_file() as (file, size):
        try:
            table = pyarrow.parquet.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            columns = _wanted(table.schema_arrow.names, own_names)
            for batch in table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
                streams.check_expansion(expanded := expanded + batch.nbytes, size)
                names = batch.schema.names
                for values in zip(*map(_values, batch.columns), strict=True):
                    number += 1
                    row = dict(zip(names, values, strict=True))
                    yield number, _page(fields.renamed(row, own_names))
                stream.report(size * batch.num_rows // table.metadata.num_rows)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            detail = f"the Parquet file is damaged or cut short after row {number}: {error}"
            raise RejectedError(Reason.MALFORMED, detail[:300]) from error


def _wanted(columns: list[str], own_names: fields.OwnNames) -> list[str]:
    """Return the columns that hold a field, so that no other is ever read."""
    if not fields.has_text(columns, own_names):
        raise fields.no_text("the Parquet file", columns)
    return [column for column in columns if fields.named([column], own_names)]


def _values(column: Any) -> list[Any]:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):  # Python has no nanoseconds. This gives UTC.
        column = column.cast(pyarrow.timestamp("us"), safe=False)
    values: list[Any] = column.to_pylist()
    return values


def _page(row: Fields) -> Fields:
    """Pass on a column of bytes as the page's body, which is decoded as a browser would."""
    page: Fields = {}
    for name, value in row.items():
        if not isinstance(value, bytes):
            page[name] = value
        elif fields.plain_name(name) in (*fields.NAMES["html"], "content", "body"):
            page["body"] = value
        else:
            page[name] = value.decode(errors="surrogateescape")
    return page
