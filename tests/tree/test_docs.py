"""The examples in the tutorial and the tree manual run, and print what they show."""

import re
import shlex
from pathlib import Path

import pytest
from tree.terminal import btstealth_command

DOCS = Path(__file__).resolve().parents[2] / "docs"
# A block is a file when the sentence before it ends with the file's name in backticks and a colon.
BLOCK = re.compile(r"(?:`([\w./]+\.(?:json|toml|py))`:\n\n)?^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", ["tutorial.md", "trees.md", "custom-nodes.md", "py-trees.md"])
def test_the_examples_run_from_an_empty_folder(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks, namespace = BLOCK.findall((DOCS / page).read_text(encoding="utf-8")), {"__name__": "example"}
    assert len(blocks) > 1
    for file, language, text in blocks:
        if file:
            Path(file).parent.mkdir(exist_ok=True)
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page, "exec"), namespace)
        elif language == "console":
            for entry in text.split("$ btstealth ")[1:]:
                command, _, shown = entry.partition("\n")
                _, out, err = btstealth_command(*shlex.split(command))
                assert re.fullmatch(pattern_of(shown), (out + err).replace("\\", "/")), (
                    f"{command}:\n{out}{err}"
                )


def pattern_of(shown):
    """A line of "..." stands for any lines, and a log's times may shift as movement is tuned."""
    lines = (re.fullmatch(r"( +\d+\.\d\d)?(.*)", line).groups() for line in shown.splitlines())
    return "".join(
        "(.*\n)*" if text == "..." else (r" +[\d.]+" if time else "") + re.escape(text) + "\n"
        for time, text in lines
    )
