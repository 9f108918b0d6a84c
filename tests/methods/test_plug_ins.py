import re
from pathlib import Path


def test_the_examples_in_the_manual_run():
    page = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()
    setup, *examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {"__name__": "__main__"}
    exec(setup, names)
    assert examples
    for example in examples:
        exec(example, names)
        rows = names.pop("alignment").rows
        assert [row.replace("-", "") for row in rows] == names["sequences"]
