"""The automated accessibility check."""

from functools import cache

from tests.support import ROOT

_SERIOUS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    const found = serious.map(({ id, nodes }) => `${id} ${nodes.map((each) => each.target)}`);
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth ? [...found, `sideways ${scrollWidth}`] : found;
}"""


@cache
def _source():
    return (ROOT / ".venv/node/node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")


def barriers(page):
    """What axe finds serious or critical, and whether the page scrolls sideways."""
    page.evaluate(_source())
    return page.evaluate(_SERIOUS)
