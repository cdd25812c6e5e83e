"""Shows a lexical choice study as tables, and draws the paper's Figure 4."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from wordtide.japanese.experiments import fit, paper_features
from wordtide_stream.studies.choice import Study
from wordtide_stream.studies.tables import Row, table

_TITLES = {
    "labels": "Labels",
    "corpora": "Table 4: words counted",
    "table5": "Table 5: leave-one-out; precision and recall are of inappropriate words",
    "table6": "Table 6: topic against global counts, for topical words",
    "table7": "Table 7: topic against global counts, for other words",
    "ten_fold": "Ten-fold, all topics together",
    "held_out": "Other lists",
}
_POINTS = {
    "appropriate": {"marker": "s", "color": "tab:blue", "mfc": "none"},
    "inappropriate": {"marker": "x", "color": "tab:red"},
}


def text(tables: Mapping[str, Sequence[Row]]) -> str:
    return "\n\n".join(f"{_TITLES[name]}\n{table(rows)}" for name, rows in tables.items() if rows)


def plot(study: Study, path: Path) -> None:
    """Draw each topic's words by their two probabilities, and shade what its tree flags."""
    from matplotlib.figure import Figure

    written, spoken = study.sample.probabilities("tree", "all")
    examples = paper_features(written, spoken)
    figure = Figure(figsize=(5 * len(study.topics), 4.5), layout="constrained")
    panels = figure.subplots(1, len(study.topics), squeeze=False)[0]
    for axes, (topic, among) in zip(panels, study.topics.items(), strict=True):
        rule = fit("tree", examples[among], study.inappropriate[among])
        x, y = np.meshgrid(
            *(np.geomspace(p[among].min() / 2, p[among].max() * 2, 300) for p in (written, spoken))
        )
        flagged = rule(paper_features(x.ravel(), y.ravel())).reshape(x.shape) > 0
        axes.contourf(x, y, flagged, levels=[0.5, 1.5], colors="tab:red", alpha=0.12)
        for name, look in _POINTS.items():
            chosen = study.inappropriate == (name == "inappropriate")
            points = written[among & chosen], spoken[among & chosen]
            axes.loglog(*points, linestyle="", markersize=4, label=name, **look)
        axes.set_title(topic, parse_math=False)
        axes.set(xlabel="Probability in written language", ylabel="Probability in spoken language")
        axes.legend(loc="upper left")
    figure.savefig(path)
