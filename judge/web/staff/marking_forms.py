"""The form in which one submission is marked, and the one in which a rubric is edited."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict

from judge.bank.rubric import (
    LEAST_POINTS,
    LONGEST_NAME,
    MOST_CRITERIA,
    MOST_DEDUCTIONS,
    MOST_POINTS,
)
from judge.gradebook.normalise import tidy
from judge.i18n import _
from judge.reports.wording import points
from judge.web import limits
from judge.web.comments import Comment, Writing
from judge.web.models import Criterion, Deduction, Mark, Opening
from judge.web.rubrics import Rubric, rubric_changed
from judge.web.staff.forms import EditingForm
from judge.web.student.polling import number


class _Name(forms.CharField):
    def __init__(self, label: str, required: bool = True) -> None:
        super().__init__(label=label, required=required, max_length=LONGEST_NAME)
        self.widget.attrs |= {"aria-label": label, "placeholder": label, "autocomplete": "off"}

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class _Points(forms.FloatField):
    def __init__(self, label: str, required: bool = True, least: float = LEAST_POINTS) -> None:
        super().__init__(label=label, required=required, min_value=least, max_value=MOST_POINTS)
        self.widget.attrs |= {"aria-label": label, "inputmode": "decimal"}


def _add_new_deduction(form: forms.Form, key: object) -> None:
    form.fields[f"new-{key}"] = _Name(_("New deduction"), required=False)
    form.fields[f"new-{key}-points"] = _Points(_("Points off"), required=False)


def _check_pair(form: forms.Form, name: str) -> bool:
    """Whether a new row was filled in. Half of one is an error."""
    pair = name, f"{name}-points"
    empty = [each for each in pair if not (form.cleaned_data.get(each) or each in form.errors)]
    if len(empty) == 1:
        form.add_error(empty[0], _("Give both the words and the points."))
    return all(form.cleaned_data.get(each) for each in pair)


def _too_many(most: int) -> str:
    return _("There may be at most {count} of these.").format(count=most)


class MarkForm(forms.Form):
    """`comments` and `ticked` are what was sent, or else what the page starts with."""

    revision = forms.IntegerField(min_value=0, max_value=10**9, widget=forms.HiddenInput)

    def __init__(
        self, data: QueryDict | None, rubric: Rubric, mark: Mark | None, comments: list[Comment]
    ) -> None:
        super().__init__(data)
        self._rubric, self.comments = rubric, comments
        self.fields["remark"] = Writing(_("Comment on the whole"))
        self.fields["answer"] = Writing(_("Your answer"))
        self.initial = {"revision": mark.revision, "remark": mark.remark} if mark else {}
        self.initial.setdefault("revision", 0)
        for criterion in rubric.criteria:
            key = str(criterion.pk)
            self.fields[f"other-{key}"] = _Points(_("Other points off"), False, least=0)
            if mark and mark.other.get(key):
                self.initial[f"other-{key}"] = points(mark.other[key])
            _add_new_deduction(self, key)
        self.ticked = set(mark.ticked if mark else ())
        if data is not None:
            self.ticked = set(map(number, data.getlist("ticked")))
            self.comments = [*_sent_comments(data)]

    def clean(self) -> dict[str, Any]:
        for criterion, deductions in self._rubric.criteria.items():
            if _check_pair(self, f"new-{criterion.pk}") and len(deductions) >= MOST_DEDUCTIONS:
                self.add_error(f"new-{criterion.pk}", _too_many(MOST_DEDUCTIONS))
        if self.comments[limits.COMMENTS :]:
            message = _("A submission may have {count} comments. Remove some.")
            self.add_error(None, message.format(count=limits.COMMENTS))
        if any(len(each.text) > limits.COMMENT for each in self.comments):
            message = _("A comment may have {count} characters. Shorten it.")
            self.add_error(None, message.format(count=limits.COMMENT))
        return self.cleaned_data

    def findings(self) -> dict[str, Any]:
        """The fields of the mark. Any new deduction is added to the rubric, and ticked."""
        values, ticked, other = self.cleaned_data, set(), {}
        for criterion, deductions in self._rubric.criteria.items():
            key = str(criterion.pk)
            if f"other-{key}" not in self.data:  # It was added after this page was made.
                continue
            other[key] = values[f"other-{key}"] or 0
            ticked |= {each.pk for each in deductions} & self.ticked
            if text := values[f"new-{key}"]:
                new = {"text": text, "points": values[f"new-{key}-points"]}
                same = criterion.deductions.filter(**new).first()
                ticked.add((same or criterion.deductions.create(**new)).pk)
        return {"ticked": sorted(ticked), "other": other, "remark": values["remark"]}


def _sent_comments(data: QueryDict) -> Iterator[Comment]:
    for place, typed in zip(data.getlist("at"), data.getlist("comment"), strict=False):
        line, _colon, file = place.replace("\0", "").partition(":")
        if text := typed.replace("\r\n", "\n").replace("\0", "").strip():
            yield Comment(file[:254], number(line) or 0, text)


class RubricForm(EditingForm):
    """A row for each criterion and deduction, and an empty one to add each kind with."""

    def __init__(self, data: QueryDict | None, rubric: Rubric) -> None:
        super().__init__(data, exists=True)
        self._rubric = rubric
        self._rows: dict[str, tuple[Criterion | Deduction, str]] = {}
        for criterion, deductions in rubric.criteria.items():
            self._add(f"criterion-{criterion.pk}", criterion, "name", _("Criterion"), _("Points"))
            for each in deductions:
                self._add(f"deduction-{each.pk}", each, "text", _("Deduction"), _("Points off"))
            _add_new_deduction(self, criterion.pk)
        self.fields["new"] = _Name(_("New criterion, such as Style"), required=False)
        self.fields["new-points"] = _Points(_("Points"), required=False)

    def _add(self, key: str, row: Criterion | Deduction, name: str, *labels: str) -> None:
        self._rows[key] = row, name
        self.initial.update({key: getattr(row, name), f"{key}-points": points(row.points)})
        for each, field in ((key, _Name(labels[0])), (f"{key}-points", _Points(labels[1]))):
            self.fields[each], field.show_hidden_initial = field, True
            if self.is_bound and each not in self.data:  # It was added after this page was made.
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data[each] = self.data[self.add_initial_prefix(each)] = self.initial[each]
        self.fields[f"{key}-remove"] = forms.BooleanField(label=_("Remove"), required=False)

    def clean(self) -> dict[str, Any]:
        self._check(
            [f"criterion-{each.pk}" for each in self._rubric.criteria], "new", MOST_CRITERIA
        )
        for criterion, deductions in self._rubric.criteria.items():
            keys = [f"deduction-{each.pk}" for each in deductions]
            self._check(keys, f"new-{criterion.pk}", MOST_DEDUCTIONS)
        return self.cleaned_data

    def _check(self, keys: list[str], new: str, most: int) -> None:
        values, names = self.cleaned_data, set()
        kept = [key for key in keys if not values.get(f"{key}-remove")]
        for count, key in enumerate(kept + [new] * _check_pair(self, new), 1):
            if (name := values.get(key, key).casefold()) in names:
                self.add_error(key, _("Another has this name already."))
            elif count > most:
                self.add_error(key, _too_many(most))
            names.add(name)

    def save(self, opening: Opening) -> None:
        values = self.cleaned_data
        for criterion in self._rubric.criteria:
            if text := values[key := f"new-{criterion.pk}"]:
                criterion.deductions.create(text=text, points=values[f"{key}-points"])
        for key, (row, name) in self._rows.items():
            stored = type(row).objects.filter(pk=row.pk)
            if values[f"{key}-remove"]:
                stored.delete()
            elif {key, f"{key}-points"} & set(self.changed_data):
                stored.update(points=values[f"{key}-points"], **{name: values[key]})
        if values["new"]:
            new = {"name": values["new"], "points": values["new-points"]}
            opening.course.criteria.create(lab=opening.lab, **new)
        rubric_changed(opening.course, opening.lab)
