import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfsense.parse.shell import Script, commands, simple_commands


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ls -l  src", [["ls", "-l", "src"]]),
        ("a; b && c || d & e\nf", [["a"], ["b"], ["c"], ["d"], ["e"], ["f"]]),
        ("echo 'a; b' \"c | d\"", [["echo", "a; b", "c | d"]]),
        ("echo a\\ b \\; c", [["echo", "a b", ";", "c"]]),
        ("echo 'a\\' b", [["echo", "a\\", "b"]]),
        ('echo "a \\" b"', [["echo", 'a " b']]),
        ("echo pre'mid'post", [["echo", "premidpost"]]),
        ("ls # rm -rf x\npwd", [["ls"], ["pwd"]]),
        ("echo a#b", [["echo", "a#b"]]),
        ("ls \\\n  -l", [["ls", "-l"]]),
        ("echo $(date) `whoami`", [["echo"], ["date"], ["whoami"]]),
        ("(cd web && make)", [["cd", "web"], ["make"]]),
        ("make >log", [["make", ">", "log"]]),
        ("make >> log 2>&1", [["make", ">>", "log"]]),
        ("make 2>/dev/null", [["make"]]),
        ("cat <<'EOF'\nrm -rf x\nEOF\nls", [["cat", "<<EOF"], ["ls"]]),
        ("cat <<-END\n\trm -rf x\n\tEND\nls", [["cat", "<<-END"], ["ls"]]),
        ("ls\r\npwd\r\n", [["ls"], ["pwd"]]),
        ("echo 'never closed", [["echo", "never closed\n"]]),
        ("", []),
    ],
)
def test_a_line_is_split_into_commands_and_words(line, expected):
    assert [words for words, *_ in simple_commands(line)] == expected


def test_only_a_pipe_marks_the_next_command_as_piped():
    assert [piped for _, piped, _ in simple_commands("a | b || c; d | e")] == [
        False,
        True,
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("line", "program", "verb"),
    [
        ("/usr/bin/git push", "git", "push"),
        ("git -C ../shop -c a=b push", "git", "push"),
        ("sudo env A=1 nice make test", "make", "test"),
        ("timeout 60 pytest tests", "pytest", "tests"),
        ("python3 -B -X dev -m pytest tests", "pytest", "tests"),
        ("python3 tool.py -m pytest", "python3", "tool.py"),
        ("pytest -m slow", "pytest", "slow"),
        ("python3 -m pytest tests", "pytest", "tests"),
        ("uv run ruff check", "ruff", "check"),
        ("npx --yes jest src", "jest", "src"),
        ("sh ./run.sh all", "run.sh", "all"),
        ("bash -lc 'git clean -fd'", "git", "clean"),
    ],
)
def test_wrappers_are_taken_off(line, program, verb):
    [command] = commands(line)
    assert (command.program, command.verb) == (program, verb)


def test_a_path_is_located_after_the_lines_own_cd():
    *_, remove = commands("cd web && cd src && rm -r old")
    assert [remove.locate(path) for path in ("old", "/old")] == ["web/src/old", "/old"]


@pytest.mark.parametrize(
    ("line", "hidden"),
    [("cd web && make", False), ("make | tail", True), ("make; ls", True), ("make || true", True)],
)
def test_whether_a_line_hides_its_exit_code(line, hidden):
    assert Script(line).hides_exit_code == hidden


@given(st.lists(st.text(st.characters(exclude_characters="'|<>\\$\0"), min_size=1), min_size=1))
def test_quoted_words_come_back_whole(words):
    assert simple_commands(" ".join(f"'{word}'" for word in words)) == [(words, False, ())]
