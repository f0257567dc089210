"""Links and solutions in the LaTeX that becomes the PDF."""

import re
import subprocess
import sys

import pytest

from tools import ROOT

FILES = {
    "conf.py": 'extensions = ["myst_parser", "sphinx_exercise", "tools.paper"]',
    "index.md": "# Plan\n\nMove {ref}`the slider <cell>`.\n\n```{toctree}\nchapter\n```\n",
    "chapter.md": """# Chapter

```{container}
:name: cell
An explorer.
```

```{exercise}
:label: task
A question.
```

```{solution} task
A long answer.
```
""",
}


@pytest.fixture(scope="module")
def tex(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    command = [sys.executable, "-m", "sphinx", "-b", "latex", folder, folder / "out"]
    subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    return next((folder / "out").glob("*.tex")).read_text("utf-8")


def test_a_link_to_a_cell_has_an_anchor(tex):
    assert r"\hyperref[\detokenize{chapter:cell}]" in tex
    assert r"\label{chapter:cell}" in tex


def test_a_solution_is_in_no_box_and_so_can_break_across_pages(tex):
    boxed = "".join(re.findall(r"begin\{sphinxadmonition\}.*?end\{sphinxadmonition\}", tex, re.S))
    assert "A question." in boxed
    assert "A long answer." in tex
    assert "A long answer." not in boxed
