"""The forms that take a password."""

from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from judge.i18n import N_, _
from judge.web.accounts import throttle
from judge.web.membership import memberships
from judge.web.models import User

_LONGEST = 254
_WEAKNESSES = {
    "password_too_short": N_("Use at least {min_length} characters."),
    "password_too_common": N_("Too many people use this password. Choose another."),
    "password_too_similar": N_("This is too close to your id or email address. Choose another."),
}


def _secret(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    attributes = {"autocomplete": autocomplete, "autocapitalize": "none", "spellcheck": "false"}
    widget = forms.PasswordInput(attributes)
    return forms.CharField(
        label=label, help_text=help_text, strip=False, max_length=_LONGEST, widget=widget
    )


class _Guarded(forms.Form):
    """A form through which a password could be guessed."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request
        self.wait_seconds = 0

    def owner(self, username: str, password: str) -> User | None:
        try:
            if not User.objects.filter(username=username).exists():
                throttle.count_made_up(self.request)
            guess = throttle.begin_guess(self.request, username)
        except throttle.Throttled as refusal:
            self.wait_seconds = refusal.seconds
            raise forms.ValidationError(str(refusal)) from None
        user = authenticate(self.request, username=username, password=password)
        if not isinstance(user, User):
            return None
        throttle.guessed_right(guess)
        return user


class LoginForm(_Guarded):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        plain = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
        self.fields["username"] = forms.CharField(
            label=_("Student id or username"), max_length=_LONGEST, widget=forms.TextInput(plain)
        )
        self.fields["password"] = _secret(_("Password"), "current-password")
        first = "password" if self.data.get("username") else "username"
        self.fields[first].widget.attrs["autofocus"] = True

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        username, password = self.cleaned_data["username"], self.cleaned_data["password"]
        alike = User.objects.filter(username__iexact=username)
        if len(found := list(alike[:2])) == 1:
            username = found[0].username
            if found[0].must_change_password:  # Copied from a slip or a message.
                password = password.strip()
        if user := self.owner(username, password):
            if memberships(user).exists():
                return {"user": user}
            raise forms.ValidationError(
                _("You are no longer in this class. If that is a mistake, ask your instructor.")
            )
        raise forms.ValidationError(
            _("The id or the password is wrong. Check Caps Lock and the keyboard's language.")
        )


class PasswordForm(_Guarded):
    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request)
        self.user = user
        if not user.must_change_password:
            self.fields["old_password"] = _secret(_("Current password"), "current-password")
        advice = _("At least 8 characters. A few unrelated words make a good password.")
        self.fields["new_password"] = _secret(_("New password"), "new-password", advice)
        self.fields["again"] = _secret(_("New password again"), "new-password")
        next(iter(self.fields.values())).widget.attrs["autofocus"] = True

    def clean_old_password(self) -> None:
        if not self.owner(self.user.username, self.cleaned_data["old_password"]):
            raise forms.ValidationError(_("This is not your current password."))

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        try:
            validate_password(password, self.user)
        except forms.ValidationError as error:
            first = error.error_list[0]
            if first.code not in _WEAKNESSES:
                raise
            message = _(_WEAKNESSES[first.code]).format_map(first.params or {})
            raise forms.ValidationError(message) from None
        # At any other time, this answer would be a way to guess the password without a limit.
        if self.user.must_change_password and self.user.check_password(password.strip()):
            raise forms.ValidationError(_("That is the password you were given. Choose another."))
        return password

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("new_password"):
            raise forms.ValidationError(_("The two new passwords differ. Type them again."))
