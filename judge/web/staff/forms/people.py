"""Accounts, and the files that name a class."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from judge.gradebook.spelling import LONGEST, id_key, tidy
from judge.i18n import N_, _
from judge.web.limits import MB
from judge.web.models import User
from judge.web.staff.access import ROLES
from judge.web.staff.forms import later

MOST_UPLOAD_MB = 10


class _Words(forms.CharField):
    """Spelt as a roster's reader would leave it."""

    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label=later(label), max_length=LONGEST, **options)

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")


class _Table(forms.FileField):
    def __init__(self, label: str) -> None:
        widget = forms.FileInput({"accept": ".csv,.tsv,.txt,.xls,.xlsx"})
        super().__init__(label=later(label), widget=widget)

    def validate(self, value: UploadedFile | None) -> None:
        super().validate(value)
        if value and (value.size or 0) > MOST_UPLOAD_MB * MB:
            message = _("This file is larger than {most} MB. Remove the columns that you can.")
            raise forms.ValidationError(message.format(most=MOST_UPLOAD_MB))


class PersonForm(forms.Form):
    username = _Words(
        N_("Username"), help_text=later(N_("For a student, the id that the gradebook has."))
    )
    name = _Words(N_("Name"), required=False)
    role = forms.ChoiceField(
        label=later(N_("Role")), choices=[(role.value, later(name)) for role, name in ROLES.items()]
    )
    section = _Words(N_("Section"), required=False)
    email = _Words(N_("Email"), required=False)
    is_active = forms.BooleanField(label=later(N_("May log in")), required=False)

    def __init__(self, data: Any, person: User, viewer: User) -> None:
        super().__init__(data)
        self._person = person
        self.initial = {name: getattr(person, name) for name in self.fields}
        # So a site is never left without an instructor.
        self.fields["role"].disabled = person == viewer
        self.fields["is_active"].disabled = person == viewer or not person.pk

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        others = User.objects.exclude(pk=self._person.pk).values_list("username", flat=True)
        if id_key(username) in map(id_key, others):
            message = _("Somebody has this username already. To change their role, edit them.")
            raise forms.ValidationError(message)
        return username

    def save(self) -> None:
        for name, value in self.cleaned_data.items():
            setattr(self._person, name, value)
        self._person.save(update_fields=self.cleaned_data if self._person.pk else None)


class RosterForm(forms.Form):
    file = _Table(N_("Roster"))
    section = _Words(
        N_("Section"),
        required=False,
        help_text=later(N_("Leave it empty to use the file's own column of sections.")),
    )


class GradebookForm(forms.Form):
    file = _Table(N_("Exported gradebook"))
    column = forms.CharField(
        label=later(N_("Column")),
        required=False,
        max_length=500,
        help_text=later(N_("Leave it empty if the column is named for the lab.")),
    )
