"""The pages of one's own account: login, password, language and API tokens."""

from datetime import timedelta

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from judge.i18n import LANGUAGES, _
from judge.text import one_line
from judge.web.accounts import throttle
from judge.web.accounts.forms import LoginForm, PasswordForm
from judge.web.accounts.new_secrets import derive, is_fresh, new_key
from judge.web.membership import memberships
from judge.web.models import Request, User
from judge.web.once import is_script
from judge.web.tokens import issue_token, token_from

_form_page = require_http_methods(["GET", "HEAD", "POST"])
MOST_TOKENS = 10
_NAME_LENGTH = 60


@_form_page
def log_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated and request.method != "POST":
        return HttpResponseRedirect(next_page(request))
    form = LoginForm(request)
    if not form.is_valid():
        return _with_form(request, "accounts/login.html", form)
    user = form.cleaned_data["user"]
    auth.login(request, user)
    response = HttpResponseRedirect(next_page(request))
    throttle.remember_browser(response, user.username)
    return response


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    # site.js finds this tag, and removes the drafts.
    messages.success(request, _("You have logged out."), extra_tags="logged-out")
    return redirect("login")


@login_required
@_form_page
def change_password(request: Request) -> HttpResponse:
    user = request.user
    if not (user.has_usable_password() or user.must_change_password):
        messages.info(request, _("You have no password here, as you use the university's login."))
        return redirect("home")
    form = PasswordForm(request, user)
    if not form.is_valid():
        return _with_form(request, "accounts/password.html", form)
    user.set_password(form.cleaned_data["new_password"])
    user.must_change_password = False
    user.save(update_fields=["password", "must_change_password"])
    user.tokens.all().delete()
    auth.update_session_auth_hash(request, user)
    messages.success(request, _("Your password is changed."))
    return HttpResponseRedirect(next_page(request))


@require_POST
def switch_language(request: HttpRequest) -> HttpResponse:
    response = HttpResponseRedirect(next_page(request))
    if (code := request.POST.get("language", "")) in LANGUAGES:
        if request.user.is_authenticated:
            User.objects.filter(pk=request.user.pk).update(language=code)
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            code,
            max_age=timedelta(days=365),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def _with_form(request: HttpRequest, template: str, form: LoginForm | PasswordForm) -> HttpResponse:
    page = {"form": form, "next": next_page(request), "provider": settings.SITE.provider}
    response = render(request, template, page)
    if form.wait_seconds:
        response.status_code = 429
        response["Retry-After"] = str(form.wait_seconds)
    return response


def next_page(request: HttpRequest) -> str:
    """Where to go afterwards, which is never another site."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    local = wanted.startswith("/") and wanted.isprintable() and len(wanted) < 1000
    return wanted if local and url_has_allowed_host_and_scheme(wanted, None) else reverse("home")


@login_required
@require_safe
def courses(request: Request) -> HttpResponse:
    own = memberships(request.user).order_by("course__ended", "-course")
    return render(request, "accounts/courses.html", {"memberships": own})


@login_required
@_form_page
def tokens(request: Request) -> HttpResponse:
    user, key = request.user, request.GET.get("new", "")
    if request.method == "POST":
        if user.tokens.count() >= MOST_TOKENS:
            message = _("You may have {most} tokens. Revoke one first.")
            messages.error(request, message.format(most=MOST_TOKENS))
            return redirect("tokens")
        name, key = one_line(request.POST.get("name", "").strip())[:_NAME_LENGTH], new_key()
        issue_token(user, name, derive(request, key, "token"))
        if not is_script(request):
            return HttpResponseRedirect(f"{reverse('tokens')}?new={key}")
    page = {
        "made": is_fresh(key) and token_from(user, derive(request, key, "token")),
        "tokens": user.tokens.order_by("-pk"),
        "name_length": _NAME_LENGTH,
        "server": request.build_absolute_uri("/").rstrip("/"),
    }
    return render(request, "accounts/tokens.html", page)


@login_required
@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("tokens")
