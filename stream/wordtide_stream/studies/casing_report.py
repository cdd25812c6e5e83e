"""Draws the rows of a casing study."""

from collections.abc import Sequence
from pathlib import Path

from wordtide_stream.studies.tables import Row

_SERIES = ("test", "order", "model")  # a column that tells the lines of a plot apart
_AXES = {
    "period": "Period, by its first day",
    "periods": "Periods learned",
    "capacity": "Size cap, in events",
    "ser": "Slot error rate",
    "unknown": "Share of words unknown",
}


def plot(rows: Sequence[Row], title: str, path: Path) -> None:
    """Draw the last column against the first."""
    from matplotlib.figure import Figure

    x, *others, y = rows[0]
    series = next((column for column in others if column in _SERIES), "")
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name in dict.fromkeys(row.get(series) for row in rows):
        line = [row for row in rows if row.get(series) == name]
        heights = [float("nan" if (value := row[y]) is None else value) for row in line]
        axes.plot(heights, marker="o", label=f"{series}: {name}")
        axes.set_xticks(range(len(line)), [str(row[x]).partition("/")[0] for row in line])
    axes.set(title=title, xlabel=_AXES[x], ylabel=_AXES[y])
    axes.grid(alpha=0.3)
    if series:
        axes.legend()
    figure.savefig(path)
