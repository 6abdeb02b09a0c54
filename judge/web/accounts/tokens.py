"""The page on which one makes and revokes API tokens."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from judge.i18n import _
from judge.reports.wording import one_line
from judge.web.accounts.gate import viewer
from judge.web.tokens import issue_token

MOST_TOKENS = 10
_NAME_LENGTH = 60


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    user, made = viewer(request), None
    if request.method == "POST":
        if user.tokens.count() >= MOST_TOKENS:
            message = _("You may have {most} tokens. Revoke one first.")
            messages.error(request, message.format(most=MOST_TOKENS))
            return redirect("tokens")
        made = issue_token(user, one_line(request.POST.get("name", "").strip())[:_NAME_LENGTH])
    page = {
        "made": made,
        "tokens": user.tokens.order_by("-pk"),
        "name_length": _NAME_LENGTH,
        "server": request.build_absolute_uri("/").rstrip("/"),
    }
    return render(request, "accounts/tokens.html", page)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(viewer(request).tokens, pk=pk).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("tokens")
