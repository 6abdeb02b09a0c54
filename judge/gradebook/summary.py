"""What to tell the instructor about a filled gradebook."""

from collections.abc import Iterator

from judge.gradebook.filling import Filled
from judge.i18n import _, ngettext


def headline(filled: Filled, lab: str) -> str:
    done = ngettext(
        "{lab}: {count} score in the column `{column}`",
        "{lab}: {count} scores in the column `{column}`",
        filled.count,
    ).format(lab=lab, count=filled.count, column=filled.column)
    if filled.maximum is not None:
        return _("{done}, out of {maximum}").format(done=done, maximum=f"{filled.maximum:g}")
    if filled.count:
        return _("{done}, not scaled, as the file gives no maximum").format(done=done)
    return done


def remarks(filled: Filled) -> Iterator[tuple[str, list[str]]]:
    """Each heading with its students."""
    lists = (
        (_("The judge failed, so these cells are unchanged"), filled.unscored),
        (_("Still being graded, so these cells are unchanged"), filled.waiting),
        (_("Marks by hand are still to come, so these cells are unchanged"), filled.unmarked),
        (_("Graded, but not in the gradebook"), filled.strangers),
        (_("No result, so these cells are unchanged"), filled.absent),
        (_("Excused or locked, so these cells are unchanged"), filled.kept),
        (_("Nothing handed in, so these earlier grades are unchanged"), filled.earlier),
        (
            _("Work of a group or a namesake may be theirs, so these cells are unchanged"),
            filled.doubtful,
        ),
        (_("Matched by name alone, so check that each is the same person"), filled.by_name),
        (_("Given their group's score"), filled.shared),
        (_("An earlier grade was replaced"), filled.replaced),
    )
    return (each for each in lists if each[1])
