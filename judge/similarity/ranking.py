"""Rank the pairs of one lab's answers, likeliest copy first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt

import numpy as np
from copydetect.defaults import DISPLAY_THRESHOLD
from msgspec import Struct

from judge.bank.model import Lab
from judge.similarity.index import RUN, Index, IndexEntry, Mask, covered
from judge.similarity.reading import Skipped, StudentCode

_CANDIDATES, _PARTNERS = 8, 3
"""For each answer: how many others are compared with it in full, and how many are listed."""
_FEWEST_SHARED = 15
"""Fingerprints. Fewer make up about one line, which two strangers often have in common."""
_LEAST_STRENGTH = 0.15
"""Below it, two answers have little more in common than a way that many in the class took."""


class Side(Struct, frozen=True):
    """One student's half of a pair."""

    code: StudentCode
    share: float
    """How much of the code that is not left out is also in the other's."""
    matched: Mask
    left_out: Mask
    """Both for each character of the normal form."""


class Pair(Struct, frozen=True):
    """Two students whose code looks alike."""

    first: Side
    second: Side
    strength: float
    identical: tuple[StudentCode, ...] = ()
    """Where the two have the same normal form, all other students who have it too."""


class Ranking(Struct, frozen=True):
    """What was found in one lab."""

    lab: Lab
    compared: int
    without_own_code: int
    pairs: list[Pair]
    skipped: list[Skipped]


def rank(
    lab: Lab, read: Sequence[StudentCode | Skipped], starters: Mapping[str, Sequence[str]]
) -> Ranking:
    """Compare what was read for `lab`, leaving out `starters`: its starter code by language."""
    codes = [each for each in read if each.lab == lab.id and isinstance(each, StudentCode)]
    skipped = [each for each in read if each.lab == lab.id and isinstance(each, Skipped)]
    languages: dict[str, dict[str, list[StudentCode]]] = defaultdict(lambda: defaultdict(list))
    for code in codes:
        languages[code.language][code.normal.text].append(code)
    pairs: list[Pair] = []
    without_own_code = 0
    for language, alike in languages.items():
        groups = list(alike.values())
        index = Index(list(alike), [len(group) for group in groups], starters.get(language, ()))
        for group, entry in zip(groups, index.entries, strict=True):
            without_own_code += len(group) if len(entry.own) < _FEWEST_SHARED else 0
        pairs += _pairs(index, groups)
    pairs.sort(key=lambda p: (-p.strength, p.first.code.student.id, p.second.code.student.id))
    return Ranking(lab, len(codes), without_own_code, pairs, skipped)


def _pairs(index: Index, groups: Sequence[Sequence[StudentCode]]) -> Iterator[Pair]:
    """The pairs worth listing. Each group has the students of one entry of the index."""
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
    """Score a match: higher if it is rare in the class, a large part of both, and long."""
    a, b = index.entries[one].own, index.entries[other].own
    shared = np.intersect1d(a, b, assume_unique=True)
    if len(shared) < _FEWEST_SHARED:
        return 0
    # Rounded, as the order of a sum, and so its last digit, differs from run to run.
    return round(float(index.rarity[shared].sum()) / (sqrt(len(a) * len(b)) + RUN), 9)


def _side(code: StudentCode, entry: IndexEntry, other: IndexEntry) -> Side:
    shared = np.intersect1d(entry.own, other.own, assume_unique=True)
    matched = covered(np.isin(entry.fingerprints, shared), len(entry.left_out)) & ~entry.left_out
    return Side(code, float(matched.sum() / (~entry.left_out).sum()), matched, entry.left_out)
