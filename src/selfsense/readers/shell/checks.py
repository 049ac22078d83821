"""Which checks a command runs, and on what."""

from __future__ import annotations

from selfsense.base.lists import contains_any, distinct, pairwise
from selfsense.base.secrets.masking import excerpt
from selfsense.model.run import ANY, Run
from selfsense.readers.paths import file_name
from selfsense.readers.shell import effects, tools
from selfsense.readers.shell.command import Command

INTERPRETERS = ("python", "node", "ruby", "tsx", "ts-node")
REQUESTERS = ("curl", "wget", "open", "perl", "xxd", "od")
STARTING_A_PROGRAM = (
    "subprocess",
    "system(",
    "exec(",
    "Sync(",
    "spawn",
    "pytest.main",
    "unittest.main",
)
EVERYTHING = (".", "./", "./...", "...", "//...")
ALL_THE_TESTS = (["tests"], ["test"], ["spec"])
RUNNER_VERBS = ("run", "check", "lint", "ci", "exec")
MOST_SCOPES = 8
LONGEST_SCOPE = 120
LONGEST_TOOL = 60
_TO_SPACES = str.maketrans(":-_./=", "      ")


def runs_in(command: Command) -> list[Run]:
    """With no results yet."""
    command = _unwrapped(command)
    tool = _direct_tool(command)
    if tool:
        runs = _direct_runs(command, tool)
    elif command.program in tools.TASK_RUNNERS:
        runs = _task_runs(command)
    else:
        runs = _script_runs(command)
    for run in runs:
        run.folder = excerpt(command.folder.removeprefix("./").strip("."), LONGEST_SCOPE)
    return runs


def is_opaque(command: Command) -> bool:
    """It might do anything: run a check, write a file, commit."""
    command = _unwrapped(command)
    if command.program == "git":
        return command.verb in ("commit", "push") and "--no-verify" not in command.args  # hooks
    if command.program in tools.INERT or effects.only_views(command) or effects.is_probe(command):
        return False
    return command.program not in effects.VIEWERS and not _direct_tool(command)


def may_be_a_check(command: Command, line: str) -> bool:
    """A script might run any. Code that is written out in the line, or a request, shows whether."""
    if not is_opaque(command) or command.program == "git" or runs_in(command):
        return False
    is_inline = command.program.startswith(INTERPRETERS) and (
        command.has_flag("ce") or not command.operands or command.verb.startswith("<")
    )
    if is_inline or command.program in REQUESTERS:
        return contains_any(line, STARTING_A_PROGRAM)
    return tools.PACKAGE_VERBS.isdisjoint(command.operands[:1])


def _unwrapped(command: Command) -> Command:
    """The runner inside a wrapper's arguments, as in `docker compose exec web pytest`."""
    wraps = command.program in tools.WRAPPERS or command.program in tools.TASK_RUNNERS
    # A wrapper's own flags may have been taken for the program.
    was_wrapped = command.spelled != command.words and command.program not in tools.INERT
    if _direct_tool(command) or not (wraps or was_wrapped):
        return command
    if not tools.PACKAGE_VERBS.isdisjoint(command.operands[:1]) or effects.only_views(command):
        return command
    for start in range(1, min(len(command.words), 12)):
        inner = Command(command.words[start:], command.piped, _folder_of(command, start))
        is_a_value = command.words[start - 1] in tools.VALUE_FLAGS
        if not is_a_value and _is_runner(inner, command):
            return inner
    return command


def _folder_of(wrapper: Command, start: int) -> str:
    packages = _values_of(tools.PACKAGE_FILTERS, wrapper.words[:start])
    return "".join(packages[:1]) or wrapper.folder


def _is_runner(inner: Command, outer: Command) -> bool:
    if _direct_tool(inner):
        return True
    is_known = inner.program in tools.TASK_RUNNERS or inner.program in ("git", "gh")
    return is_known and outer.program in tools.WRAPPERS


def _direct_tool(command: Command) -> str:
    program = command.program.partition("@")[0]
    names = [f"{program} {command.verb}", program]
    if "--test" in command.args:
        names.append(f"{program} --test")
    if program.startswith("python"):
        names.append(" ".join(command.operands[:2]))
    return next((name for name in names if name in tools.DIRECT), "")


def _direct_runs(command: Command, tool: str) -> list[Run]:
    if not tools.NOT_A_RUN.isdisjoint(command.args):
        return []
    check, language = tools.DIRECT[tool]
    if tool == "go test" and "-c" in command.args:
        check = "build"
    run = Run(check=check, tool=tool, language=language)
    words = [word for word in command.args if word not in tool.split()]
    _narrow(run, ["--target" if word == "-o" else word for word in words])  # `go build -o FILE`
    return [run]


def _task_runs(command: Command) -> list[Run]:
    words = [word for word in _operands(command.args) if word not in ("run", "task", "many")]
    if command.program not in ("mvn", "mvnw") and not tools.PACKAGE_VERBS.isdisjoint(words[:1]):
        return []
    if not tools.NOT_A_RUN.isdisjoint(word for word in command.args if word.startswith("-")):
        return []
    runs = []
    for task in _tasks(command.program, words):
        for check in _checks_named(task, command.program):
            runs.append(_task_run(command, task, check))
    return runs


def _tasks(program: str, words: list[str]) -> list[str]:
    """Some runners take several tasks. For the others, what follows the task is its arguments."""
    if tools.TASK_RUNNERS[program] == "js" and program != "turbo":
        return words[2:3] if words[:1] == ["workspace"] else words[:1]
    return [word for word in words if "/" not in word] or [""]


def _checks_named(name: str, program: str = "") -> list[str]:
    words = name.lower().translate(_TO_SPACES).split()
    named = [tools.TASK_WORDS[word] for word in words if word in tools.TASK_WORDS]
    if named:
        return ["types"] if "types" in named else named[:1]  # `test:types` runs no test
    if program in ("tox", "nox") or (program.startswith("mvn") and name in ("install", "package")):
        return ["tests"]
    is_default_task = not name and program in ("make", "rake", "just")
    return [ANY] if is_default_task or not tools.UMBRELLA_TASKS.isdisjoint(words) else []


def _task_run(command: Command, task: str, check: str) -> Run:
    run = Run(
        check=check,
        tool=excerpt(f"{command.program} {task}", LONGEST_TOOL),
        is_task=True,
        language=tools.TASK_RUNNERS[command.program],
    )
    position = command.args.index(task) if task else 0
    after = command.args[position + 1 :]
    own_flags = command.args[: command.args.index("--")] if "--" in command.args else command.args
    packages = _values_of(tools.PACKAGE_FILTERS, own_flags)
    _narrow(run, [word for word in after if word not in packages], paths_only=True)
    if packages:
        run.only = ""
        run.scope = run.scope or [excerpt(name, LONGEST_SCOPE) for name in packages[:MOST_SCOPES]]
    if check == "tests" and _skips_tests(command.args):
        run.result = "empty"
    return run


def _skips_tests(arguments: list[str]) -> bool:
    if "test" in _values_of(frozenset(["-x"]), arguments):
        return True
    return any(word.startswith(tools.SKIPPING_TESTS) and "=false" not in word for word in arguments)


def _script_runs(command: Command) -> list[Run]:
    """A script counts by its name: `./run_tests.sh`, `python check.py`."""
    if command.program in ("pre-commit", "prek", "lefthook") and command.verb == "run":
        return [Run(tool=command.program, is_task=True)]
    script = command.words[0]
    if command.program.startswith(INTERPRETERS):
        script = "" if command.has_flag("ce") else command.verb
    elif "/" not in script and not script.endswith(".sh"):
        return []
    name = file_name(script)
    tool = excerpt(name, LONGEST_TOOL)
    scope = [tool]  # nothing says how much of the project a script covers
    return [Run(check=check, tool=tool, is_task=True, scope=scope) for check in _checks_named(name)]


def _narrow(run: Run, words: list[str], paths_only: bool = False) -> None:
    places = [_bare(word) for word in _operands(words) if word not in RUNNER_VERBS + EVERYTHING]
    filters: list[str] = []
    if run.check == "tests":
        filters, places = _test_selection(run, words, places)
    if paths_only:
        places = [place for place in places if "/" in place or "." in place]
    run.only = excerpt(" ".join(filters), LONGEST_SCOPE)
    run.excludes = _excludes(words, run.only)
    run.scope = distinct(excerpt(place, LONGEST_SCOPE) for place in places)[:MOST_SCOPES]


def _test_selection(run: Run, words: list[str], places: list[str]) -> tuple[list[str], list[str]]:
    """The filters by name, and the places."""
    filters = _values_of(tools.NAME_FILTERS, words)
    if run.language == "rust":  # Cargo's operands are names
        return filters + places, _values_of(frozenset(("-p", "--package")), words)
    return filters, [] if places in ALL_THE_TESTS else places


def _excludes(words: list[str], only: str) -> bool:
    flags = [word.partition("=")[0] for word in words]
    negates = "not " in only or "!" in only
    return negates or not tools.EXCLUDING_FLAGS.isdisjoint(flags)


def _bare(place: str) -> str:
    return place.removeprefix("./").removesuffix("...").rstrip("/")


def _operands(words: list[str]) -> list[str]:
    takes_value = (
        tools.VALUE_FLAGS | tools.NAME_FILTERS | tools.EXCLUDING_FLAGS | tools.PACKAGE_FILTERS
    )
    return [
        word
        for before, word in pairwise(["", *words])
        if not word.startswith("-") and before not in takes_value and not word.isdigit()
    ]


def _values_of(flags: frozenset[str], words: list[str]) -> list[str]:
    values = []
    for word, after in pairwise([*words, ""]):
        flag, equals, value = word.partition("=")
        if flag in flags:
            values.append(value if equals else after)
    return [value for value in values if value and not value.startswith("-")]
