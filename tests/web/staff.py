"""An instructor at the staff pages, and a small lab for them to run."""

import html
import re
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from judge.web.submitting import receive
from tests.web.site import logged_in, person

RIGHT = "def twice(n):\n    return 2 * n\n"
SQUARE = "def twice(n):\n    return n * n\n"
"""Right for 2 only."""
PLUS_TWO = "def twice(n):\n    return n + 2 if n < 3 else 6\n"
"""Right for 2 and 3."""


class Staff:
    """Their browser, which follows redirects."""

    def __init__(self, role="instructor"):
        self.user = person(f"the-{role}", role, name=f"The {role}")
        self.client = logged_in(self.user)

    def get(self, name, *args, **query):
        return self.client.get(_address(name, args), query, follow=True)

    def ask(self, name, /, *args, query="", **form):
        """Send a form, and leave unanswered any question that follows."""
        return self.client.post(_address(name, args) + query, form, follow=True)

    def agree(self, page, **ticked):
        form = re.search(r'<form(?:(?!<form).)*name="confirmed".*?</form>', page.text, re.DOTALL)[0]
        action = re.match(r'<form[^>]* action="(.*?)"', form)
        values = _values(form, hidden_only=True) | ticked
        return self.client.post(
            action[1] if action else page.request["PATH_INFO"], values, follow=True
        )

    def post(self, name, /, *args, **form):
        page = self.ask(name, *args, **form)
        return self.agree(page) if 'name="confirmed"' in page.text else page


def _address(name, args):
    return reverse(f"staff:{name}", args=[getattr(each, "pk", each) for each in args])


def fields(page, form_id):
    """What a browser would send of a form that nobody has touched."""
    return _values(re.search(rf'<form[^>]* id="{form_id}".*?</form>', page.text, re.DOTALL)[0])


def _values(form, hidden_only=False):
    found, tags, parser = {}, [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes), []))
    parser.handle_data = lambda text: tags[-1][2].append(text)
    parser.handle_endtag = lambda _tag: tags.append(("", {}, []))
    parser.feed(form)
    for tag, own, text in tags:
        if tag == "select":
            select = own["name"]
        if "disabled" in own or (hidden_only and own.get("type") != "hidden"):
            continue
        if tag == "option" and ("selected" in own or select not in found):
            found[select] = [own["value"]]
        elif tag == "textarea":
            found.setdefault(own["name"], []).append("".join(text).removeprefix("\n"))
        elif tag == "input" and (own["type"] != "checkbox" or "checked" in own):
            found.setdefault(own["name"], []).append(own.get("value", ""))
    return found


def upload(content, name="class.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def send(user, opening, code, name="twice.py", kind="scored"):
    return receive(user, opening, name, code.encode(), kind)


def words(page):
    """What a reader sees of a response, or of a part of one."""
    markup = page if isinstance(page, str) else page.content.decode()
    text = html.unescape(re.sub(r"<[^>]*>", " ", markup))
    return " ".join(text.replace("\N{EN DASH}", "-").replace("\N{MINUS SIGN}", "-").split())


def rows(response):
    return [words(row) for row in re.findall(r"<tr>\s*<td.*?</tr>", response.text, re.DOTALL)]


def slips(response):
    found = re.findall(r'class="login">(.*?)<.*?class="password">(.*?)<', response.text, re.DOTALL)
    return {html.unescape(login): password for login, password in found}
