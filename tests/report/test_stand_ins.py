"""An exported case keeps only the words in a list, which must have all that the readers know."""

import ast
import re

from hook_runner import REPOSITORY

from selfsense.report.export import KNOWN_WORDS, WORD

PACKAGE = REPOSITORY / "src" / "selfsense"


def words_in(node):
    docstrings = {id(each.value) for each in ast.walk(node) if isinstance(each, ast.Expr)}
    for each in ast.walk(node):
        is_text = isinstance(each, ast.Constant) and isinstance(each.value, str)
        if is_text and id(each) not in docstrings:
            yield from WORD.findall(re.sub(r"\\[a-zA-Z]", " ", each.value).lower())


def words_of_the_readers():
    readers = [*PACKAGE.glob("parse/*.py"), *PACKAGE.glob("hosts/**/*.py")]
    nodes = [ast.parse(path.read_bytes()) for path in readers if "install" not in path.name]
    for path in [*PACKAGE.glob("states/*.py"), *PACKAGE.glob("senses/*.py")]:
        nodes += [each for each in ast.parse(path.read_bytes()).body if type(each) is ast.Assign]
    return {word for node in nodes for word in words_in(node)}


def test_the_list_has_every_word_that_a_reader_reacts_to():
    listed = set(KNOWN_WORDS.read_text(encoding="utf-8").split())
    assert sorted(words_of_the_readers() - listed) == []
