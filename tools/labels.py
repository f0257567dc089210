"""Ask a finished Sphinx build what it called each label and each cited work."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from pybtex.backends.plaintext import Backend

from tools.plain_markdown import Work

# ``env`` is Sphinx's BuildEnvironment, with the attributes that the extensions add to it.


def names(env: Any) -> dict[str, str]:
    """Each label's number ("Fig. 3", "Theorem 2", "(4)"), or else its title."""
    found = {label: title for label, (_, _, title) in env.get_domain("std").labels.items()}
    found |= {Path(page).name: title.astext() for page, title in env.titles.items()}
    for kinds in env.toc_fignumbers.values():
        for kind, numbers in kinds.items():
            form = env.config.numfig_format.get(kind, "(%s)")
            for label, number in numbers.items():
                text = form % ".".join(map(str, number))
                found[label.removeprefix("equation-")] = text[0].upper() + text[1:]
    return found


def works(env: Any) -> dict[str, Work]:
    """Each entry of the references page, by its key."""
    found, plain = {}, Backend()
    for citation in env.get_domain("cite").citations:
        authors = [" ".join(person.last_names) for person in citation.entry.persons["author"]]
        found[citation.key] = Work(
            authors=" and ".join(authors) if len(authors) < 3 else f"{authors[0]} et al.",
            year=citation.entry.fields["year"],
            full=citation.formatted_entry.text.render(plain),
        )
    return found


def executed_chapters(env: Any) -> dict[str, NotebookNode]:
    """Each notebook with the outputs of this build, by its file's stem."""
    folder = Path(env.mystnb_config.output_folder)
    return {
        Path(page).name: nbformat.read(folder / f"{page}.ipynb", as_version=4)
        for page in sorted(env.found_docs)
        if str(env.doc2path(page)).endswith(".ipynb")
    }
