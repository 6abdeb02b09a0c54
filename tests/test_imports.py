"""The package's modules import each other in one direction only."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("judge", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "judge.grading.runner" in imports["judge.grading.service"]
    TopologicalSorter(imports).prepare()  # Its CycleError names the circle.
