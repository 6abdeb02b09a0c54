"""The forms of the staff pages."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone
from django.utils.functional import lazy

from judge.bank.model import Lab
from judge.course.folder import RESERVED_IDS
from judge.errors import UsageError
from judge.gradebook.normalise import LONGEST, id_key, tidy
from judge.i18n import N_, _
from judge.reports.wording import points, sentence
from judge.web.accounts.control import controlled_by
from judge.web.addresses import networks
from judge.web.course import assignments_on_disk
from judge.web.lab_check import missing_tools
from judge.web.limits import MB, UPLOAD_MB
from judge.web.models import Course, Member, Opening, Submission, User
from judge.web.openings import check_no_clash, is_over
from judge.web.staff.access import ROLES
from judge.web.staff.enrolment import record_enrolments, revoke_idle_tokens, sections

MOST_MINUTES = 366 * 24 * 60
_USUAL_MINUTES = 60
_KEPT_FROM_LAST_TERM = ("minutes", "attempt_limit", "counts", "late_minutes", "late_percent")


def _lazy(message: str) -> str:
    """A message that is put in each reader's language when it is shown."""
    return lazy(_, str)(message)


@cache
def _zones() -> list[str]:
    return sorted({"UTC", *(name for name in available_timezones() if "/" in name)})


def _offer(field: forms.Field, choices: list[tuple[str, str]]) -> None:
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices


class EditingForm(forms.Form):
    """Changes only the fields that were edited, so that an older tab undoes nothing."""

    together: tuple[str, ...] = ()
    """Fields of which none is left as it is if another was edited."""

    def __init__(self, data: Any, exists: bool) -> None:
        super().__init__(data)
        for field in self.fields.values():
            field.show_hidden_initial = exists

    def full_clean(self) -> None:
        edited = set(self.changed_data) if self.is_bound else set()
        edited |= set(self.together if edited & set(self.together) else ())
        left = [
            field
            for name, field in self.fields.items()
            if self.add_initial_prefix(name) in self.data and not (name in edited or field.disabled)
        ]
        for field in left:
            field.disabled = True  # Django then takes its present value.
        self.clean_fields()
        for field in left:
            field.disabled = False

    def clean_fields(self) -> None:
        super().full_clean()


class OpeningForm(EditingForm):
    together = ("start", "time_zone")
    lacks_languages = False
    """The server has some of the lab's languages, but not all."""
    section = forms.ChoiceField(label=_lazy(N_("For")), required=False)
    minutes = forms.IntegerField(
        label=_lazy(N_("Length in minutes")), min_value=1, max_value=MOST_MINUTES
    )
    start = forms.DateTimeField(
        label=_lazy(N_("Start")),
        required=False,
        help_text=_lazy(N_("Leave it empty to start at once.")),
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )
    time_zone = forms.ChoiceField(label=_lazy(N_("Time zone")))
    attempt_limit = forms.IntegerField(
        label=_lazy(N_("Attempts")),
        required=False,
        min_value=1,
        max_value=1000,
        help_text=_lazy(N_("Leave it empty for no limit. Trying the examples uses none.")),
    )
    counts = forms.ChoiceField(
        label=_lazy(N_("Score that counts")),
        choices=[("best", _lazy(N_("The best"))), ("last", _lazy(N_("The last")))],
    )
    late_minutes = forms.IntegerField(
        label=_lazy(N_("Minutes after the end")),
        required=False,
        min_value=0,
        max_value=MOST_MINUTES,
        help_text=_lazy(N_("For this long, late work is still taken.")),
    )
    late_percent = forms.FloatField(
        label=_lazy(N_("Penalty in percent")),
        required=False,
        min_value=0,
        max_value=100,
        help_text=_lazy(N_("It is taken off the score of late work.")),
    )
    addresses = forms.CharField(
        label=_lazy(N_("The room's addresses")),
        required=False,
        max_length=4000,
        help_text=_lazy(
            N_(
                "Such as 10.1.2.0/24 or 10.1.2.10-10.1.2.60. Until the lab is over, "
                "students elsewhere can neither read it nor submit."
            )
        ),
    )

    def __init__(
        self, data: Any, viewer: Member, labs: Sequence[Lab], opening: Opening | None = None
    ) -> None:
        super().__init__(data, exists=bool(opening))
        self._course, self._labs, self._opening = viewer.course, labs, opening
        self._siblings, lab = opening.with_siblings() if opening else [], labs[0]
        if opening:
            self.initial = {name: getattr(opening, name) for name in self.fields}
            self.initial["late_percent"] = points(opening.late_percent)
            with timezone.override(opening.time_zone):
                self.initial["start"] = timezone.make_naive(_to_the_minute(opening.start))
        else:
            minutes = lab.minutes or _USUAL_MINUTES
            self.initial = {"minutes": minutes, "time_zone": settings.TIME_ZONE}
            earlier = Opening.objects.filter(course__following=viewer.course, lab=lab.id)
            self.initial |= earlier.order_by("pk").values(*_KEPT_FROM_LAST_TERM).last() or {}
            self.fields["time_zone"].widget.attrs["data-own-zone"] = data is None
        names = dict.fromkeys(filter(None, [*sections(viewer), self.initial.get("section")]))
        parts = [(name, _("Section {section}").format(section=name)) for name in names]
        _offer(self.fields["section"], [("", _("Every student")), *parts])
        zones = dict.fromkeys([*_zones(), self.initial["time_zone"]])
        _offer(self.fields["time_zone"], [(name, name.replace("_", " ")) for name in zones])
        if Submission.objects.filter(opening__in=self._siblings, member__role="student").exists():
            for name in ("start", "time_zone"):
                self.fields[name].disabled = True
            self.fields["start"].help_text = _("It is fixed, as students have submitted.")

    def clean_fields(self) -> None:
        """Read the start in the chosen zone, where Django refuses a time that occurs twice."""
        zone = self["time_zone"].value()
        with timezone.override(zone if zone in _zones() else self.initial["time_zone"]):
            super().clean_fields()

    def clean_addresses(self) -> str:
        try:
            return (
                self.cleaned_data["addresses"] if networks(self.cleaned_data["addresses"]) else ""
            )
        except UsageError as error:
            raise forms.ValidationError(str(error).replace("`", "")) from None

    def clean_start(self) -> datetime:
        start: datetime | None = self.cleaned_data["start"]
        now = timezone.now()
        if self._opening and start == _to_the_minute(self._opening.start):
            return self._opening.start
        if start and abs(start - now) > timedelta(minutes=MOST_MINUTES):
            message = _("This is more than a year away. Write the year as in {year}.")
            raise forms.ValidationError(message.format(year=now.year))
        return start or now

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        if self.errors:
            return fields
        fields |= {name: fields[name] or 0 for name in ("late_minutes", "late_percent")}
        if fields["late_percent"] and not fields["late_minutes"]:
            self.add_error("late_minutes", _("A penalty needs some minutes for late work."))
        elif not self._opening and Opening(**fields).end < timezone.now():
            self.add_error("start", _("It would be over already. Check the date and time zone."))
        else:
            if not self._opening and settings.SITE.grades:
                self._require_tools()
            own = [{"pk": o.pk, "lab": o.lab, "closed_at": o.closed_at} for o in self._siblings]
            try:
                for each in own or [{"lab": lab.id} for lab in self._labs]:
                    check_no_clash(Opening(course=self._course, **each, **fields))
            except UsageError as error:
                raise forms.ValidationError(str(error)) from None
        return fields

    def _require_tools(self) -> None:
        lacking = [(missing_tools(lab), len(lab.languages)) for lab in self._labs]
        missing = [note for notes, _languages in lacking for note in notes]
        self.lacks_languages = bool(missing) and all(len(n) < count for n, count in lacking)
        if missing and not (self.lacks_languages and "anyway" in self.data):
            said = [
                _("This server cannot grade the lab yet."),
                *dict.fromkeys(map(sentence, missing)),
            ]
            raise forms.ValidationError(" ".join(said).replace("`", ""))


class AssignmentForm(OpeningForm):
    """Labs that are opened as one. It asks for a deadline in place of a length."""

    def __init__(
        self, data: Any, viewer: Member, labs: Sequence[Lab], opening: Opening | None = None
    ) -> None:
        super().__init__(data, viewer, labs, opening)
        del self.fields["minutes"]
        self.fields["title"] = _TidyText(
            N_("Name of the assignment"), help_text=_("The gradebook's column is found by it.")
        )
        self.fields["end"] = forms.DateTimeField(
            label=_("Deadline"), widget=self.fields["start"].widget
        )
        for name in ("title", "end"):
            self.fields[name].show_hidden_initial = bool(opening)
        ids, (declared, _fault) = {lab.id for lab in labs}, assignments_on_disk(viewer.course)
        self._declared = next((each for each in declared if set(each.labs) == ids), None)
        self._stored = opening.assignment if opening else None
        if opening and self._stored:
            with timezone.override(opening.time_zone):
                self.initial["end"] = timezone.make_naive(_to_the_minute(opening.end))
            self.initial["title"] = self._stored.title
        elif self._declared:
            self.initial["title"] = self._declared.title
            if (deadline := declared[self._declared]) and deadline > timezone.now():
                zone = str(deadline.tzinfo) if str(deadline.tzinfo) in _zones() else "UTC"
                self.initial.update(
                    end=timezone.make_naive(deadline, ZoneInfo(zone)), time_zone=zone
                )
                self.fields["time_zone"].widget.attrs["data-own-zone"] = False

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        if self.errors:
            return fields
        # Within one zone Python would subtract the clocks' readings, and miss a change of them.
        title, start = (
            fields.pop("title"),
            _to_the_minute(fields["start"]).astimezone(ZoneInfo("UTC")),
        )
        minutes = (fields.pop("end") - start) // timedelta(minutes=1)
        name, stored = self._declared.id if self._declared else title, self._stored
        self.assignment = {
            "name": stored.name if stored and stored.title == title else name,
            "title": title,
        }
        if not 0 < minutes <= MOST_MINUTES:
            self.add_error("end", _("The deadline must be after the start, and within a year."))
        elif self._is_taken(self.assignment["name"]):
            self.add_error("title", _("A lab or another assignment has this name. Choose another."))
        fields |= {"start": start, "minutes": minutes}
        return super().clean()

    def _is_taken(self, name: str) -> bool:
        """The same labs keep their name when they are opened again, as for another section."""
        openings = self._course.openings
        theirs = set(openings.filter(assignment__name__iexact=name).values_list("lab", flat=True))
        own = {lab.id for lab in self._labs}
        labs = {*RESERVED_IDS, *own, *openings.values_list("lab", flat=True)}
        return name.casefold() in map(str.casefold, labs) or theirs not in (set(), own)


def _to_the_minute(time: datetime) -> datetime:
    return time.replace(second=0, microsecond=0)


class ExtraTimeForm(forms.Form):
    minutes = forms.IntegerField(
        label=_lazy(N_("Minutes in all")),
        required=False,
        min_value=0,
        max_value=MOST_MINUTES,
        help_text=_lazy(N_("They are added to this student's end. 0 takes them back.")),
    )


class GroupHintForm(forms.Form):
    en = forms.CharField(
        label=_lazy(N_("In English")), required=False, widget=forms.Textarea({"rows": 3})
    )
    th = forms.CharField(
        label=_lazy(N_("In Thai")), required=False, widget=forms.Textarea({"rows": 3})
    )
    label = forms.CharField(
        label=_lazy(N_("The group's name")),
        required=False,
        max_length=200,
        help_text=_lazy(
            N_("For staff. It follows the words “Programs that”, as in “start from zero”.")
        ),
    )


class OverrideForm(forms.Form):
    score = forms.FloatField(label=_lazy(N_("Final score")), min_value=0)
    reason = forms.CharField(
        label=_lazy(N_("Reason")),
        max_length=500,
        help_text=_lazy(N_("The student sees it, and it goes into the CSV.")),
    )

    def __init__(self, data: Any, most: float) -> None:
        super().__init__(data)
        self._most = most
        self.withdraws = bool(data and "withdraw" in data)
        self.fields["score"].required = not self.withdraws
        self.fields["score"].widget.attrs["max"] = points(most)

    def clean_score(self) -> float | None:
        score: float | None = None if self.withdraws else self.cleaned_data["score"]
        if score is not None and score > self._most:
            message = _("This lab is out of {most}.").format(most=points(self._most))
            raise forms.ValidationError(message)
        return score


class _TidyText(forms.CharField):
    """A text field that is tidied as a roster's cells are."""

    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label=_lazy(label), max_length=LONGEST, **options)

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class _TableFile(forms.FileField):
    def __init__(self, label: str, required: bool = True) -> None:
        widget = forms.FileInput({"accept": ".csv,.tsv,.txt,.xls,.xlsx"})
        super().__init__(label=_lazy(label), widget=widget, required=required)

    def validate(self, value: UploadedFile | None) -> None:
        super().validate(value)
        if value and (value.size or 0) > UPLOAD_MB * MB:
            message = _("This file is larger than {most} MB. Remove the columns that you can.")
            raise forms.ValidationError(message.format(most=UPLOAD_MB))


class PersonForm(EditingForm):
    username = _TidyText(
        N_("Username"), help_text=_lazy(N_("For a student, the id that the gradebook has."))
    )
    name = _TidyText(N_("Name"), required=False)
    role = forms.ChoiceField(
        label=_lazy(N_("Role")), choices=[(role.value, _lazy(name)) for role, name in ROLES.items()]
    )
    section = _TidyText(N_("Section"), required=False)
    sections = forms.MultipleChoiceField(
        label=_lazy(N_("An assistant's sections")),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_lazy(N_("They see only these students. Tick none for every section.")),
    )
    email = _TidyText(N_("Email"), required=False)
    is_active = forms.BooleanField(label=_lazy(N_("May log in")), required=False)

    def __init__(self, data: Any, person: Member, viewer: Member) -> None:
        super().__init__(data, exists=bool(person.pk))
        self._person, self._viewer = person, viewer
        self._login: User | None = None
        self.initial = {name: getattr(person, name) for name in self.fields}
        names = dict.fromkeys([*sections(viewer), *person.sections])
        _offer(self.fields["sections"], [(name, name) for name in names])
        # So a course is never left without an instructor.
        self.fields["role"].disabled = person == viewer
        self.fields["is_active"].disabled = person == viewer or not person.pk

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        person, key = self._person, id_key(username)
        if person.pk and username == person.username:
            return username
        others = person.course.members.exclude(pk=person.pk)
        logins = User.objects.exclude(pk=person.account_id or 0)
        self._login = next((each for each in logins if id_key(each.username) == key), None)
        here = self._login and (person.pk or others.filter(account=self._login).exists())
        if here or key in map(id_key, others.values_list("username", flat=True)):
            message = _("Somebody has this username already. To change their role, edit them.")
            raise forms.ValidationError(message)
        return username

    def save(self) -> bool:
        """Gives whether it made an account. One from another course is left as it is."""
        person, values = self._person, self.cleaned_data
        before, new = person.place if person.pk else None, not (person.pk or self._login)
        login = {name: values[name] for name in ("username", "email")}
        revoke_idle_tokens()
        if person.pk:
            edited = {name: value for name, value in login.items() if value != self.initial[name]}
            controlled_by(self._viewer).filter(pk=person.account_id).update(**edited)
        else:
            blank = make_password(None)
            person.account = self._login or User.objects.create(password=blank, **login)
        for name, value in values.items():
            setattr(person, name, value)
        person.save()
        record_enrolments({person: before}, self._viewer)
        return new


class CourseForm(EditingForm):
    title = _TidyText(N_("Name of the course"))
    term = forms.CharField(label=_lazy(N_("Term")), required=False, max_length=60)
    ended = forms.BooleanField(
        label=_lazy(N_("This term has ended")),
        required=False,
        help_text=_lazy(
            N_("Everyone can still read their part of it, and nothing can be changed.")
        ),
    )

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data, exists=True)
        self._course = course
        self.initial = {name: getattr(course, name) for name in self.fields}

    def clean_ended(self) -> bool:
        ended: bool = self.cleaned_data["ended"]
        if ended and not all(map(is_over, self._course.openings.all())):
            raise forms.ValidationError(_("Some labs are running or planned. End them first."))
        return ended


class TermForm(forms.Form):
    name = forms.CharField(
        label=_lazy(N_("Name of the new term")),
        max_length=60,
        help_text=_lazy(N_("It has the same labs and teaching team, and no students yet.")),
    )


class RosterForm(forms.Form):
    file = _TableFile(N_("Roster"))
    section = _TidyText(
        N_("Section"),
        required=False,
        help_text=_lazy(N_("Leave it empty to use the file's own column of sections.")),
    )


class GradebookForm(forms.Form):
    file = _TableFile(N_("Exported gradebook"))
    column = forms.CharField(
        label=_lazy(N_("Column")),
        required=False,
        max_length=500,
        help_text=_lazy(N_("Leave it empty if the column is named for the lab.")),
    )
    groups = _TableFile(N_("List of groups, for group work"), required=False)
    zero_missing = forms.BooleanField(
        label=_lazy(N_("Write 0 over an earlier grade where nothing was handed in")), required=False
    )
