"""Whether a download is an earlier one again, or is to be added to it.

A path is not enough to tell: every download may be submissions.zip, and late/ is used again and
again. It is the same download only if it still has half of its students and half of a lab's work.
"""

from collections.abc import Iterator, Mapping, Sequence

from judge.ledger.model import EARLIER
from judge.ledger.roll import Seat
from judge.ledger.round import Handed, Round


def replaced_by(
    this: Round, seats: Sequence[Seat], handed: Mapping[str, Handed]
) -> frozenset[tuple[str, str]]:
    """For `Round.replaced`."""
    return frozenset(
        (source, lab)
        for source in {this.source or EARLIER, EARLIER}
        for lab in _replaced_labs(this, source, seats, handed)
    )


def _replaced_labs(
    this: Round, source: str, seats: Sequence[Seat], handed: Mapping[str, Handed]
) -> Iterator[str]:
    everything = {digest for each in handed.values() for digest in each.digests.values()}
    present: list[bool] = []
    still: dict[str, list[bool]] = {lab: [] for lab in this.bases}
    for seat in seats:
        filings = seat.person.filings.items()
        had = {lab: f.basis.submission for lab, f in filings if f.source == source and f.basis}
        moved = seat.disowned and not everything.isdisjoint(had.values())
        if had:
            present.append(moved or bool(seat.student and seat.student.paths))
        for lab in had.keys() & still.keys():
            still[lab].append(moved or lab in handed.get(seat.person.id, Handed()).digests)
    for lab, found in still.items():
        if source == EARLIER:  # Not even the path is known, so it takes more than half.
            same = _half(present) and (2 * sum(found) > len(found) or not found)
        else:
            lone = this.system == "plain" and len(found) == 1
            same = this.renamed or (_half(present) and (lone or _half(found)))
        if same:
            yield lab


def _half(found: Sequence[bool]) -> bool:
    return 2 * sum(found) >= len(found)
