"""The rule that turns probabilities into a verdict (section 5 of the paper)."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from wordtide._errors import WordtideError
from wordtide.japanese._evidence import Estimates
from wordtide.japanese._table import Flags, Floats

Method: TypeAlias = Literal["logistic", "tree", "svm"]
Rule: TypeAlias = Callable[[Floats], Floats]
"""From each word's `features` to its log-odds of being inappropriate."""

_MISS_COST = 3.0  # of an inappropriate word, in false alarms
_LOPSIDED = 2.0  # log ratio: being written up to seven times as often as spoken is ordinary


def features(method: Method, words: Estimates) -> Floats:
    """Return what a method decides by, with a row per word."""
    if method != "logistic":
        return paper_features(words.written, words.spoken)
    # Probabilities are per million words, which keeps the intercept near zero.
    written, spoken = np.log([words.written * 1e6, words.spoken * 1e6])
    return np.column_stack(
        [
            np.ones(len(written)),
            written,
            spoken,
            np.maximum(written - spoken - _LOPSIDED, 0),
            np.maximum(np.log(words.affinity), 0),  # an audience knows its own jargon
            np.log(words.prior.share_of_sound),
            words.prior.literary_verb,
        ]
    )


def paper_features(written: Floats, spoken: Floats) -> Floats:
    """The two probabilities and their ratio, as logarithms since they span orders of magnitude."""
    return np.log([written, spoken, spoken / written]).T


def fit(method: Method, examples: Floats, inappropriate: Flags) -> Rule:
    """Learn a rule from the features of labelled words."""
    if inappropriate.all() or not inappropriate.any():
        side = 1.0 if inappropriate.any() else -1.0
        return lambda words: np.full(len(words), side)
    try:
        return {"logistic": _logistic, "tree": _tree, "svm": _svm}[method](examples, inappropriate)
    except ImportError as error:
        raise WordtideError(
            f"the method {method!r} needs scikit-learn: pip install 'wordtide[eval]'"
        ) from error


def _sigmoid(log_odds: Floats) -> Floats:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def _logistic(examples: Floats, inappropriate: Flags) -> Rule:
    costs = np.where(inappropriate, _MISS_COST, 1.0)
    ridge = np.eye(examples.shape[1])
    ridge[0, 0] = 0.01  # the intercept goes almost free
    weights = np.zeros(examples.shape[1])
    for _ in range(50):  # Newton's method
        p = _sigmoid(examples @ weights)
        gradient = examples.T @ (costs * (p - inappropriate)) + ridge @ weights
        curvature = (examples.T * costs * p * (1 - p)) @ examples + ridge
        step = np.linalg.solve(curvature, gradient)
        weights -= step
        if np.abs(step).max() < 1e-6:
            break
    return lambda words: words @ weights


def _tree(examples: Floats, inappropriate: Flags) -> Rule:
    from sklearn.tree import DecisionTreeClassifier

    # The nearest that CART comes to C4.5: splits by entropy, then pruning.
    tree = DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=2, ccp_alpha=0.02, random_state=0
    ).fit(examples, inappropriate)

    def rule(words: Floats) -> Floats:
        shares = tree.predict_proba(words).clip(0.001, 0.999)
        log_odds: Floats = np.log(shares[:, 1] / shares[:, 0])
        return log_odds

    return rule


def _svm(examples: Floats, inappropriate: Flags) -> Rule:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    svm = make_pipeline(StandardScaler(), SVC(kernel="rbf")).fit(examples, inappropriate)
    return lambda words: np.asarray(svm.decision_function(words))
