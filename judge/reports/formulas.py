"""A formula in LaTeX as MathML, which browsers draw without a script or a font from elsewhere."""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

MAX_CHARACTERS = 2000
_ATTRIBUTES = {
    *("accent", "accentunder", "columnalign", "depth", "display", "displaystyle", "fence", "form"),
    *("height", "largeop", "linethickness", "lspace", "mathcolor", "mathsize", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "notation", "rspace", "scriptlevel", "separator"),
    *("stretchy", "voffset", "width"),
}
"""Those that only change the drawing. LaTeX can also ask for a link, a class or a style."""


def mathml(latex: str, display: bool) -> str | None:
    """None for a formula that cannot be read."""
    # A macro can double itself again and again.
    if len(latex) > MAX_CHARACTERS or re.search(r"\\(?:def\b|(?:re)?new[a-z]|Declare)", latex):
        return None
    try:
        return _cleaned(convert_to_element(latex, display="block" if display else "inline"))
    except Exception:  # The library's errors have no common class.
        return None


def _cleaned(root: Element) -> str | None:
    for element in root.iter():
        if element.tag == "mi" and re.match(r"\\[A-Za-z]", element.text or ""):
            return None
        # The library writes characters as entities, and its own text leaves `<` unescaped.
        element.text = element.text and html.unescape(element.text)
        element.attrib = {k: v for k, v in element.attrib.items() if k in _ATTRIBUTES}
    return tostring(root, encoding="unicode", short_empty_elements=False)
