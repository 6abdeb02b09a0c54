import shutil

from jinja2 import DictLoader, Environment

from judge.reports.pages import template_cache


def test_the_cache_follows_a_changed_template_and_may_be_deleted(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cache = template_cache()

    def rendered(source):
        environment = Environment(loader=DictLoader({"page": source}), bytecode_cache=cache)
        return environment.get_template("page").render()

    assert [rendered("one"), rendered("two")] == ["one", "two"]
    assert len([*(tmp_path / "labjudge").iterdir()]) == 1
    shutil.rmtree(tmp_path / "labjudge")
    assert rendered("three") == "three"
