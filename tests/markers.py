"""Many small files in one fixture, asked of both sources.

`#- path` or `//- path` starts a file. `$0` is the cursor. A comment line of `^^^` marks the names
above it that must be found; any other hit fails. Each check runs on the scan and on the graph.
"""

import re
import tempfile
import textwrap
from pathlib import Path

from repos import Repo

from ragnav_lsp import Navigator
from ragnav_lsp.results import Cursor, to_json
from ragnav_lsp.settings import parse_settings

HEADER = re.compile(r"(?:#|//)- (\S.*)")
MARKERS = re.compile(r"\s*(?:#|//|--)[\s^]*\^\s*")


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Fixture:
    def __init__(self, text):
        self.cursor, self.marks = None, set()
        files, path, lines = {}, None, []
        for line in textwrap.dedent(text).strip("\n").split("\n"):
            if header := HEADER.fullmatch(line):
                path = header[1]
                lines = files[path] = []
            elif MARKERS.fullmatch(line):
                self.marks |= {(path, len(lines) - 1, *w) for w in _marked(lines[-1], line)}
            else:
                if "$0" in line:
                    self.cursor = Cursor(path, len(lines), units(line[: line.index("$0")]))
                lines.append(line.replace("$0", ""))
        self.files = {path: "\n".join(lines) + "\n" for path, lines in files.items()}

    def ask(self, question, **settings):
        """The answer to `question(navigator)`, which both sources must agree on."""
        with tempfile.TemporaryDirectory() as folder:
            repo = Repo(Path(folder, "repo")).write(self.files)
            repo.commit()
            return ask_both(repo.root, question, **settings)


def _marked(line, markers):
    words = list(re.finditer(r"#?[\w$]+", line))
    for carets in re.finditer(r"\^+", markers):
        (word,) = (w for w in words if w.start() <= carets.start() < w.end())
        yield units(line[: word.start()]), units(line[: word.end()])


def plain(result):
    """A result without the fields that say where it came from."""
    return {k: v for k, v in to_json(result).items() if k not in ("source", "freshness_state")}


def ask_both(root, question, **settings):
    answers = []
    for source in ("LOCAL_FALLBACK", "RAG_GRAPH"):
        with Navigator(root) as navigator:
            navigator.configure(parse_settings(settings)[0])
            if source == "RAG_GRAPH":
                navigator.build()
            answers.append(question(navigator))
            assert answers[-1].source == source
    assert plain(answers[0]) == plain(answers[1])
    return answers[0]


def check_spans(text, question, **settings):
    """`question(navigator, cursor)` must give exactly the marked names."""
    fixture = Fixture(text)
    answer = fixture.ask(lambda navigator: question(navigator, fixture.cursor), **settings)
    spans = [getattr(item, "span", item) for item in answer.items]
    assert sorted((s.path, s.line, s.column, s.end_column) for s in spans) == sorted(fixture.marks)


def check_references(text, possible="never", declaration=False):
    """Only resolved hits count unless `possible` says otherwise, so no guess can pass a test."""
    check_spans(
        text, lambda n, cursor: n.references(cursor, declaration), references={"possible": possible}
    )


def check_definition(text, possible="never"):
    check_spans(text, Navigator.definition, references={"possible": possible})


def where_used(text, target=None, **arguments):
    """Each use as `file:line role certainty`."""
    fixture = Fixture(text)
    result = fixture.ask(lambda n: n.where_used(target or fixture.cursor, **arguments))
    return [f"{i.file}:{i.line} {i.role} {i.certainty}" for i in result.items]


def lineage(text, direction, target=None, **arguments):
    """Each call site's caller or callee, with a `?` if it is only possible and a `>` per depth."""
    fixture = Fixture(text)
    result = fixture.ask(lambda n: n.lineage(target or fixture.cursor, direction, **arguments))
    return [
        ">" * (i.depth - 1) + i.symbol + "?" * (i.certainty == "possible") for i in result.items
    ]


def callers(text, target=None, **arguments):
    return lineage(text, "upstream", target, **arguments)


def callees(text, target=None, **arguments):
    return lineage(text, "downstream", target, **arguments)


def outline(text):
    """The first file's symbols as `kind name`, indented by depth."""
    fixture = Fixture(text)

    def rows(nodes, indent):
        for node in nodes:
            yield f"{indent}{node.symbol.kind} {node.symbol.name}"
            yield from rows(node.children, indent + "  ")

    return list(rows(fixture.ask(lambda n: n.outline(next(iter(fixture.files)))).items, ""))
