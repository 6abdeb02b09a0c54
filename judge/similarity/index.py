"""The fingerprints of one lab in one language, and who else has each.

A fingerprint is the hash of a run of RUN characters of normalised code. Students whose normal forms
are the same are one entry, so a class of like answers costs no more than a class of unlike ones.
"""

from collections.abc import Sequence

import numpy as np
from copydetect.defaults import NOISE_THRESHOLD
from copydetect.utils import hashed_kgrams
from msgspec import Struct
from numpy.typing import NDArray

from judge.similarity.normalising import Numbers

Mask = NDArray[np.bool_]

RUN: int = NOISE_THRESHOLD
_FEWEST_FOR_COMMON = 4
"""Three students with the same code are worth a look, even in a class of five."""
_MOST_HOLDERS_READ = 10_000
"""For each entry, which is what keeps the time in step with the size of the class."""


class IndexEntry(Struct, frozen=True):
    """The fingerprints of one normal form."""

    fingerprints: Numbers
    """The fingerprint that starts at each character."""
    left_out: Mask
    """For each character, whether it is starter code or what most of the class has."""
    own: Numbers
    """Its fingerprints of other code, each once, in order."""


class Index:
    """Finds the entries that share rare fingerprints, without comparing every pair."""

    def __init__(self, texts: Sequence[str], students: Sequence[int], starters: Sequence[str]):
        """`students` says how many wrote each of `texts`. `starters` are left out."""
        hashes = [hashed_kgrams(text, RUN).astype(np.int64) for text in (*texts, *starters)]
        known, numbers = np.unique(np.concatenate(hashes), return_inverse=True)
        fingerprints = np.split(numbers, np.cumsum([len(each) for each in hashes])[:-1])
        holders = np.zeros(len(known), np.int64)
        for each, count in zip(fingerprints, students, strict=False):
            holders[each] += count  # Once for each fingerprint, however often it comes.
        size = sum(students)
        common = (holders > size / 2) & (holders >= _FEWEST_FOR_COMMON)
        for each in fingerprints[len(texts) :]:
            common[each] = True
        self.entries = [
            _entry(len(text), each, common) for text, each in zip(texts, fingerprints, strict=False)
        ]
        self.rarity = 1 - np.log(np.maximum(holders - 1, 1)) / np.log(size + 1)
        """1 for a fingerprint that only two students have, and less the more have it."""
        own = np.concatenate([entry.own for entry in self.entries])
        owners = np.repeat(np.arange(len(texts)), [len(entry.own) for entry in self.entries])
        self._owners = owners[np.argsort(own, kind="stable")]
        self._counts = np.bincount(own, minlength=len(known))
        self._starts = np.cumsum(self._counts) - self._counts

    def neighbours(self, number: int, most: int) -> list[int]:
        """The entries that have most of this one's rarest fingerprints."""
        fingerprints = self.entries[number].fingerprints
        # In the order of the code and not of the hashes, which differ from run to run.
        own, first = np.unique(fingerprints, return_index=True)
        keep = np.isin(own, self.entries[number].own) & (self._counts[own] > 1)
        own = own[keep][np.lexsort((first[keep], self._counts[own[keep]]))]
        counts = self._counts[own]
        before = np.cumsum(counts) - counts
        own, counts, before = (each[before < _MOST_HOLDERS_READ] for each in (own, counts, before))
        places = np.repeat(self._starts[own] - before, counts) + np.arange(counts.sum())
        others, where = np.unique(self._owners[places], return_inverse=True)
        weights = np.bincount(where, np.repeat(self.rarity[own], counts))
        best = others[np.argsort(-weights, kind="stable")[: most + 1]]
        return [other for other in best.tolist() if other != number][:most]


def covered(starts: Mask, length: int) -> Mask:
    """The characters in any run that begins at one of `starts`."""
    if not len(starts):
        return np.zeros(length, np.bool_)
    return np.convolve(starts, np.ones(RUN)) > 0


def _entry(length: int, fingerprints: Numbers, common: Mask) -> IndexEntry:
    left_out = covered(common[fingerprints], length)
    if not len(fingerprints):
        return IndexEntry(fingerprints, left_out, fingerprints)
    # A run that only pokes out of the starter code is the same for all who began there.
    mostly_own = np.convolve(~left_out, np.ones(RUN), "valid") > RUN / 2
    return IndexEntry(fingerprints, left_out, np.unique(fingerprints[mostly_own]))
