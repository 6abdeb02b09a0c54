"""Rank the pairs of one lab's answers, likeliest copy first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt

import numpy as np
from copydetect.defaults import DISPLAY_THRESHOLD
from msgspec import Struct

from judge.similarity.index import RUN, Entry, Index, Mask, covered
from judge.similarity.work import Work

_CANDIDATES, _PARTNERS = 8, 3
"""For each answer: how many others are compared with it in full, and how many are listed."""
_FEWEST_SHARED = 15
"""Fingerprints. Fewer make up about one line, which two strangers often have in common."""
_LEAST_STRENGTH = 0.15
"""Below it, two answers have little more in common than a way that many in the class took."""


class Side(Struct, frozen=True):
    work: Work
    share: float
    """How much of the code that is not left out is also in the other's."""
    matched: Mask
    left_out: Mask
    """Both for each character of the outline."""


class Pair(Struct, frozen=True):
    first: Side
    second: Side
    strength: float
    twins: tuple[Work, ...] = ()
    """Where the two have the same outline, all others who have it too."""


class Ranking(Struct, frozen=True):
    compared: int
    without_own_code: int
    pairs: list[Pair]


def rank(works: Sequence[Work], given: Mapping[str, Sequence[str]]) -> Ranking:
    """`given` has the outlines of the starter code, by language."""
    languages: dict[str, dict[str, list[Work]]] = defaultdict(lambda: defaultdict(list))
    for work in works:
        languages[work.language][work.outline.text].append(work)
    pairs: list[Pair] = []
    plain = 0
    for language, alike in languages.items():
        groups = list(alike.values())
        index = Index(list(alike), [len(group) for group in groups], given.get(language, ()))
        for group, entry in zip(groups, index.entries, strict=True):
            plain += len(group) if len(entry.own) < _FEWEST_SHARED else 0
        pairs += _pairs(index, groups)
    pairs.sort(key=lambda p: (-p.strength, p.first.work.student.id, p.second.work.student.id))
    return Ranking(len(works), plain, pairs)


def _pairs(index: Index, groups: Sequence[Sequence[Work]]) -> Iterator[Pair]:
    chosen: dict[tuple[int, int], float] = {}
    for one, group in enumerate(groups):
        if len(group) > 1:
            chosen[one, one] = _strength(index, one, one)
        near = {other: _strength(index, one, other) for other in index.neighbours(one, _CANDIDATES)}
        for other in sorted(near, key=lambda other: -near[other])[:_PARTNERS]:
            if near[other] >= _LEAST_STRENGTH:
                chosen[min(one, other), max(one, other)] = near[other]
    for (one, other), strength in chosen.items():
        if strength:
            a, b = index.entries[one], index.entries[other]
            first = _side(groups[one][0], a, b)
            second = _side(groups[other][1 if one == other else 0], b, a)
            if max(first.share, second.share) >= DISPLAY_THRESHOLD:
                yield Pair(first, second, strength, tuple(groups[one][2:] if one == other else ()))


def _strength(index: Index, one: int, other: int) -> float:
    """More for a match that is rare in the class, a large part of both answers, and long."""
    a, b = index.entries[one].own, index.entries[other].own
    shared = np.intersect1d(a, b, assume_unique=True)
    if len(shared) < _FEWEST_SHARED:
        return 0
    # Rounded, as the order of a sum, and so its last digit, differs from run to run.
    return round(float(index.rarity[shared].sum()) / (sqrt(len(a) * len(b)) + RUN), 9)


def _side(work: Work, entry: Entry, other: Entry) -> Side:
    shared = np.intersect1d(entry.own, other.own, assume_unique=True)
    matched = covered(np.isin(entry.prints, shared), len(entry.left_out)) & ~entry.left_out
    return Side(work, float(matched.sum() / (~entry.left_out).sum()), matched, entry.left_out)
