"""The rule that turns probabilities into a verdict (section 5 of the paper)."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from wordtide._errors import WordtideError
from wordtide.japanese._evidence import Estimates
from wordtide.japanese._table import Flags, Floats

Method: TypeAlias = Literal["logistic", "tree", "svm"]
Rule: TypeAlias = Callable[[Estimates], Floats]
"""Gives each word's log-odds of being inappropriate."""

_MISS_COST = 3.0  # of an inappropriate word, in false alarms


def fit(method: Method, estimates: Estimates, inappropriate: Flags) -> Rule:
    """Learn a rule from labelled words."""
    if inappropriate.all() or not inappropriate.any():
        side = 1.0 if inappropriate.any() else -1.0
        return lambda words: np.full(len(words.spoken), side)
    if method == "logistic":
        return _logistic(estimates, inappropriate)
    try:
        return (_tree if method == "tree" else _svm)(estimates, inappropriate)
    except ImportError as error:
        raise WordtideError(
            f"the method {method!r} needs scikit-learn: pip install 'wordtide[eval]'"
        ) from error


def probability(log_odds: Floats) -> Floats:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def _logistic(estimates: Estimates, inappropriate: Flags) -> Rule:
    def features(words: Estimates) -> Floats:
        logs = np.log([words.written, words.spoken, words.speakers]).T
        return np.column_stack([np.ones(len(logs)), logs + 10])

    x = features(estimates)
    costs = np.where(inappropriate, _MISS_COST, 1.0)
    ridge = np.diag([0.01, 1, 1, 1])
    weights = np.zeros(x.shape[1])
    for _ in range(50):  # Newton's method
        p = probability(x @ weights)
        gradient = x.T @ (costs * (p - inappropriate)) + ridge @ weights
        step = np.linalg.solve((x.T * costs * p * (1 - p)) @ x + ridge, gradient)
        weights -= step
        if np.abs(step).max() < 1e-6:
            break
    return lambda words: features(words) @ weights


def _three_features(words: Estimates) -> Floats:
    return np.log([words.written, words.spoken, words.spoken / words.written]).T


def _tree(estimates: Estimates, inappropriate: Flags) -> Rule:
    from sklearn.tree import DecisionTreeClassifier

    # The nearest that CART comes to C4.5: splits by entropy, then pruning.
    tree = DecisionTreeClassifier(
        criterion="entropy", min_samples_leaf=2, ccp_alpha=0.02, random_state=0
    ).fit(_three_features(estimates), inappropriate)

    def rule(words: Estimates) -> Floats:
        shares = tree.predict_proba(_three_features(words)).clip(0.001, 0.999)
        log_odds: Floats = np.log(shares[:, 1] / shares[:, 0])
        return log_odds

    return rule


def _svm(estimates: Estimates, inappropriate: Flags) -> Rule:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    svm = make_pipeline(StandardScaler(), SVC(kernel="rbf"))
    svm.fit(_three_features(estimates), inappropriate)
    return lambda words: np.asarray(svm.decision_function(_three_features(words)))
