import re
from pathlib import Path


def test_the_manual_s_examples_hold():
    text = (Path(__file__).parents[2] / "docs" / "levels.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    exec("\n".join(examples), {})
