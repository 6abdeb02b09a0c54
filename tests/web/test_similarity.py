"""The page of submissions that look alike."""

from judge.web.submitting import receive
from tests.support import ROOT
from tests.web.site import opened, person
from tests.web.staff import Staff, words

MAZE = ROOT / "reference/maze"


def test_a_copy_from_another_section_is_shown_beside_its_source(db):
    teacher, first, second = Staff(), opened("maze", section="1"), opened("maze", section="2")
    assert "Nothing sent yet" in words(teacher.get("similarity", first))
    code = (MAZE / "solution.py").read_bytes()
    receive(person("1001", name="Mali <b>Example", section="1"), first, "a.py", code)
    receive(person("1002", name="Dao Sample", section="2"), second, "b.py", b"# <i>mine\n" + code)
    for number in range(4):
        receive(person(f"s{number}", section="1"), first, "c.py", b"x = %d" % number)
    page = teacher.get("similarity", first)
    assert "compared: 6, pairs that look alike: 1" in words(page)
    assert "1001 Mali <b>Example 100% 1002 Dao Sample" in words(page)
    assert "<i>mine" not in page.text and "# <i>mine" in words(page)
