"""The university's login. allauth speaks OpenID Connect, and the roster says who may come in."""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView, OAuth2LoginView
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.contrib import auth, messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_safe

from judge.errors import UsageError
from judge.i18n import _
from judge.web.accounts.views import next_page
from judge.web.models import User
from judge.web.site import Provider

_ID = "university"
_NEXT = "after_login"
_VERIFIED = ("email_verified", "xms_edov")
"""The standard's claim, and Microsoft's."""
_log = logging.getLogger(__name__)


def account_of(claims: dict[str, Any], provider: Provider) -> User:
    """The one account on a roster that the provider vouches for. Else it raises UsageError."""
    value = claims.get(provider.claim)
    if not value or type(value) not in (str, int):
        message = _("The university's login did not give your {claim}. Tell your instructor.")
        raise UsageError(message.format(claim=provider.claim))
    verified = any(claims.get(each) in (True, "true", "1") for each in _VERIFIED)
    if provider.claim == "email" and not verified:
        message = _("The university's login has not verified {name}. Use your password.")
        raise UsageError(message.format(name=value))
    name = str(value)
    local, _at, domain = name.rpartition("@")
    names = [name, local] if local and domain.lower() in provider.domains else [name]
    wanted = Q(email__iexact=name)
    for each in names:
        wanted |= Q(username__iexact=each)
    found = list(User.objects.filter(wanted, memberships__is_active=True).distinct()[:2])
    if not found:
        message = _(
            "{name} is on no course's roster. Ask your instructor to add you, "
            "or log in with another account."
        )
        raise UsageError(message.format(name=name))
    if found[1:]:
        message = _("Several accounts fit {name}. Use your password, and tell your instructor.")
        raise UsageError(message.format(name=name))
    return found[0]


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """Gives allauth the site's one provider, and shows a failure on the login page."""

    def list_apps(self, *_args: object, **_options: object) -> list[Any]:
        own: Provider = settings.SITE.provider
        options = {
            "server_url": own.issuer,
            "scope": ["openid", "email", "profile", *own.scopes],
            "oauth_pkce_enabled": True,
            # The last student at this computer may still be logged in at the provider.
            "auth_params": {"prompt": "login"},
        }
        keys = {"client_id": own.client_id, "secret": own.client_secret}
        return [SocialApp(provider="openid_connect", provider_id=_ID, settings=options, **keys)]

    def on_authentication_error(
        self, request: HttpRequest, _provider: object, exception: object = None, **_more: object
    ) -> NoReturn:
        raise ImmediateHttpResponse(_failed(request, exception or request.GET.get("error")))


class _Login(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def complete_login(self, request: HttpRequest, *args: object, **options: object) -> NoReturn:
        answers = super().complete_login(request, *args, **options).account.extra_data
        token, details = answers.get("id_token", {}), answers["userinfo"]
        if token.get("sub") != details["sub"]:
            raise ImmediateHttpResponse(_failed(request, "no ID token for this person"))
        # An address and its verification must come from the same answer.
        claims = token if settings.SITE.provider.claim in token else details
        raise ImmediateHttpResponse(_let_in(request, claims))


def _let_in(request: HttpRequest, claims: dict[str, Any]) -> HttpResponse:
    try:
        account = account_of(claims, settings.SITE.provider)
    except UsageError as error:
        messages.error(request, str(error))
        return redirect("login")
    if account.must_change_password:  # Its slip may be lying about.
        account.set_unusable_password()
        account.must_change_password = False
        account.save(update_fields=["password", "must_change_password"])
    after = request.session.pop(_NEXT, "/")
    auth.login(request, account)
    return HttpResponseRedirect(after)


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    if cause:
        _log.warning("The university's login failed: %.300r", cause)
    message = _("The university's login did not finish. Try again, or use your password.")
    if not request.user.is_authenticated:  # Else they came back to a login that had worked.
        messages.error(request, message)
    return redirect("login")


def _step(view: Any) -> Any:
    @require_safe
    def step(request: HttpRequest, **_parts: str) -> HttpResponse:
        if view is OAuth2LoginView:
            request.session[_NEXT] = next_page(request)
        try:
            response: HttpResponse = view.adapter_view(_Login(request, _ID))(request)
        except (OSError, KeyError) as error:  # It is down, or the address is no provider's.
            return _failed(request, error)
        return response

    return step


urlpatterns = [
    path(f"{_ID}/", _step(OAuth2LoginView)),
    path(
        f"{_ID}/callback/",
        _step(OAuth2CallbackView),
        {"provider_id": _ID},
        name="openid_connect_callback",
    ),
]
