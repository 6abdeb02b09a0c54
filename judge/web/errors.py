"""The pages for requests that went wrong."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from judge.i18n import _
from judge.web import limits


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    text = _("It was too large, incomplete, or sent to an address that this site does not use.")
    # The host's name may be what is wrong, and then nothing that reads the request can be used.
    return _page(request, 400, _("The request could not be read"), text, personal=False)


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    text = _("Your account may not open this page. If it should, ask your instructor.")
    return _page(request, 403, _("This page is not for your account"), text)


def term_over(request: HttpRequest) -> HttpResponse:
    text = _("It can be read, but not changed. An instructor can reopen it under Course.")
    return _page(request, 403, _("This term has ended"), text)


def wrong_room(request: HttpRequest, address: str) -> HttpResponse:
    text = _(
        "Until it is over, this lab works only on the computers of its room. "
        "Yours has the address {address}. If you are in the room, tell your instructor."
    ).format(address=address)
    if request.path_info.startswith("/api/"):
        return JsonResponse({"error": "room", "message": text}, status=403)
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"refusal": text}, status=403)
    return _page(request, 403, _("You are outside the lab's room"), text)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = _(
        "Nothing was changed. Go back, reload the page and try again. "
        "If this keeps happening, allow cookies for this site."
    )
    return _page(request, 403, _("This form has expired"), text)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    text = _("The address is wrong, or it belongs to a lab or submission that is not open to you.")
    return _page(request, 404, _("There is no such page"), text)


def server_error(request: HttpRequest) -> HttpResponse:
    text = _(
        "This is not your fault, and what you have submitted is safe. "
        "Try again in a moment, and tell your instructor if it goes on."
    )
    # The database may be what failed, so the page does not ask who is logged in.
    return _page(request, 500, _("Something went wrong on the server"), text, personal=False)


def too_large(request: HttpRequest) -> HttpResponse:
    text = _("A submission may be {file} MB, and any other upload {other} MB.").format(
        file=limits.FILE_BYTES // limits.MB, other=limits.UPLOAD_MB
    )
    if request.path_info.startswith("/api/"):
        return JsonResponse({"error": "size", "message": text}, status=413)
    return _page(request, 413, _("That is too large"), text)


def unreadable_lab(request: HttpRequest, fault: Exception) -> HttpResponse:
    """Only staff are told the fault, which may quote the bank."""
    text = _("What you have submitted is safe. Tell your instructor.")
    if getattr(getattr(request, "member", None), "is_staff", False):
        text = str(fault)
    return _page(request, 500, _("This lab cannot be read"), text)


def _page(
    request: HttpRequest, status: int, title: str, text: str, personal: bool = True
) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"error": f"http_{status}", "message": title}, status=status)
    context = {"status": status, "title": title, "text": text}
    if request.method != "GET":
        context["return_to"] = "/"
    html = render_to_string("web/error.html", context, request if personal else None)
    return HttpResponse(html, status=status)
