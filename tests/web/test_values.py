"""A tree lab on the website."""

from tests.support import ROOT
from tests.web.site import logged_in, opened, person

COURSE = ROOT / "examples/course"


def test_a_wrong_tree_is_drawn_with_its_hint(db, use_course, grade_queued):
    use_course(COURSE)
    student, opening = person("1001"), opened("search_tree")
    client = logged_in(student)
    assert "class TreeNode" in client.get(f"/labs/{opening.pk}/").text
    code = (COURSE / "submissions/python-wrong/search_tree.py").read_text()
    client.post(f"/labs/{opening.pk}/submit/", {"language": "python", "code": code})
    grade_queued()
    page = client.get(f"/submissions/{student.submissions.get().pk}/", follow=True).text
    shown = ("where no node belongs", "how many nodes hold it", 'aria-label="Your answer"')
    assert [part for part in shown if part not in page] == []
