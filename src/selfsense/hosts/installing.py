"""One installer and one doctor, for a host's JSON file of hooks and the skills beside it."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from selfsense.base import console, files, libraries
from selfsense.base.console import Unusable, back_up, confirm, say
from selfsense.base.libraries import BUNDLED
from selfsense.base.record import mapping
from selfsense.base.system import RUN, portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


# A host's JSON file of hooks: reading it strictly, and adding or removing only our entries.

MARK = "# selfsense"  # ends each of our commands
# A hook that starts always exits 0, so the shell says this only if none could. It is part of a
# command that Codex has been told to trust, so a new wording would switch that hook off.
CANNOT_START = (
    "selfsense is off: it could not start Python 3.10 or later. "
    "Install one, or install selfsense again if it has moved."
)

OR_SAY_IT_IS_OFF = f" || echo {shlex.quote(json.dumps({'systemMessage': CANNOT_START}))}"
FIRST_INDENT = re.compile(r"\n([ \t]+)\S")
USUAL_INDENT = "  "
VACANT: Json = {"hooks": []}


def read_settings(path: Path) -> tuple[str, Json]:
    """The file's text, and the settings in it."""
    if not path.exists():
        return "", {}
    try:
        text = path.read_bytes().decode("utf-8-sig")
        settings = _parse(text)
    except UnicodeDecodeError as error:
        raise Unusable(f"{path} is not UTF-8 (perhaps UTF-16); save it as UTF-8") from error
    except json.JSONDecodeError as error:
        raise Unusable(f"{path}:{_syntax_problem(error)}") from error
    except (ValueError, RecursionError) as error:
        raise Unusable(f"{path}: {error}") from error
    if not _is_well_formed(settings):
        raise Unusable(f"{path} must be an object whose `hooks` maps events to lists")
    return text, settings


def _parse(text: str) -> Any:
    if not text.strip():
        return {}
    return json.loads(text, object_pairs_hook=_without_repeats)


def _is_well_formed(settings: object) -> bool:
    if not isinstance(settings, dict):
        return False
    hooks = settings.get("hooks", {})
    return isinstance(hooks, dict) and all(isinstance(groups, list) for groups in hooks.values())


def _syntax_problem(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos :]
    line = error.lineno
    # Python 3.13 names a trailing comma and points at it. Older ones point at what follows it.
    closes_after_comma = before.endswith(",") and rest[:1] in "}]"
    if closes_after_comma or "trailing comma" in error.msg:
        if not rest.startswith(","):
            line = before.count("\n") + 1
        return f"{line}: line {line} ends in a trailing comma, which JSON does not allow"
    cause = error.msg.lower()
    if rest.startswith(("//", "/*")):
        cause = "a comment, which JSON does not allow"
    return f"{line}: line {line} is not valid JSON: {cause}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """Writing back an object with a repeated key would lose one of the two."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"the key {key!r} appears twice")
    return dict(pairs)


def rendered_json(settings: Json, like: str) -> str:
    """With the indentation and line ends of the text that it replaces."""
    indented = FIRST_INDENT.search(like)
    indent = indented[1] if indented else USUAL_INDENT
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    # A lone surrogate goes back to its escape.
    text = text.encode("utf-8", "backslashreplace").decode()
    if "\r\n" in like:
        return text.replace("\n", "\r\n")
    return text


def back_up_unchanged(path: Path, text: str) -> Path | None:
    """Refuses if it no longer has that text. Returns the backup, if there is a file to back up."""
    text_now, _ = read_settings(path)
    if text_now != text:
        raise Unusable(f"{path} has changed meanwhile; run this again")
    return back_up(path) if path.exists() else None


def installed_gate() -> str:
    return shlex.join(["/bin/sh", portable(str(GATE))])


def installed_launcher() -> str:
    return shlex.join([portable(sys.executable), "-I", "-S", portable(RUN), "hook"])


def is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and str(handler.get("command")).endswith(MARK)


def our_hooks(settings: Json) -> dict[str, list[str]]:
    """Our commands, by event."""
    found: dict[str, list[str]] = {}
    for event, groups in settings.get("hooks", {}).items():
        for group in groups:
            for handler in filter(is_ours, _handlers(group)):
                found.setdefault(event, []).append(handler["command"])
    return found


def _handlers(group: object) -> list[Any]:
    handlers = mapping(group).get("hooks")
    return handlers if isinstance(handlers, list) else []


def groups_of(rows: list[tuple[str, str, str, int]]) -> dict[str, list[Json]]:
    """One group for each event, from each handler's event, matcher, command and timeout."""
    groups: dict[str, Json] = {}
    for event, matcher, command, timeout in rows:
        group = groups.setdefault(event, {"matcher": matcher} if matcher else {})
        handler = {"type": "command", "command": f"{command}; exit 0 {MARK}", "timeout": timeout}
        group.setdefault("hooks", []).append(handler)
    return {event: [group] for event, group in groups.items()}


def rewired(settings: Json, ours: dict[str, list[Json]], keeps_places: bool = False) -> Json:
    """With these in place of whatever hooks of ours it had. Only what held nothing else goes.

    Codex knows a trusted hook by the position of its group, so there none of theirs may move up.
    """
    hooks = dict(settings.get("hooks", {}))
    for event in our_hooks(settings) | ours:
        hooks[event] = _groups(hooks.get(event, []), ours.get(event, []), keeps_places)
        if not hooks[event]:
            del hooks[event]
    changed = settings | {"hooks": hooks}
    if not hooks and not (keeps_places and "hooks" in settings) and settings.get("hooks") != {}:
        del changed["hooks"]
    return changed


def _groups(present: list[Any], ours: list[Json], keeps_places: bool) -> list[Any]:
    groups = list(map(_without_ours, present))
    if not keeps_places:
        return [group for group in groups if group is not VACANT] + ours
    for group in ours:
        if VACANT in groups:
            groups[groups.index(VACANT)] = group
        else:
            groups.append(group)
    while groups[-1:] == [VACANT]:
        groups.pop()
    return groups


def _without_ours(group: Any) -> Any:
    theirs = [handler for handler in _handlers(group) if not is_ours(handler)]
    if theirs == _handlers(group):
        return group
    return group | {"hooks": theirs} if theirs else VACANT


# The skills and agents as an installer places them, and the record of which files are ours.

PLUGIN_COMMAND = 'sh "${CLAUDE_PLUGIN_ROOT}/hooks/selfsense"'
MANIFEST = "selfsense-files.json"
VERSION = 1
GATE = BUNDLED / "hooks/codex/gate"  # other hosts use it too, but Codex has been told this path


def direct_command() -> str:
    """Runs this very installation, whatever is on PATH."""
    return shlex.join([portable(sys.executable), "-E", portable(RUN)])


def skill_texts(command: str) -> dict[str, str]:
    """Each file by its path under the host's folder, calling `command` and not the launcher."""
    skills = (BUNDLED / "skills").rglob("*.md")
    agents = (BUNDLED / "agents").glob("*.md")
    found = {}
    for path in sorted([*skills, *agents]):
        name = path.relative_to(BUNDLED).as_posix()
        found[name] = _outside_the_plugin(path.read_text(encoding="utf-8"), command)
    return found


def skills_for_the_model() -> dict[str, str]:
    """For a host that would offer it the others too. Those are commands, which we answer."""
    return {
        name: text
        for name, text in skill_texts(direct_command()).items()
        if name.startswith("skills/") and "\ndisable-model-invocation: true" not in text
    }


def bridge_files() -> dict[str, str]:
    """What a JavaScript host's plugin needs to start this installation."""
    engine = {"version": 1, "python": sys.executable, "script": RUN, "gate": str(GATE)}
    return {
        "engine.js": (BUNDLED / "hooks/bridge/engine.js").read_text("utf-8"),
        "engine.json": json.dumps(engine, indent=2) + "\n",
    }


def bridge_note(subject: str, engine: Path | None, name: str, trial: Json, mend: str) -> Note:
    """`name` is the hook's, and `trial` a payload for it."""
    bridge = files.read_object(str(engine))
    if not (python := os.environ.get("SELFSENSE_PYTHON") or bridge.get("python")) or not bridge:
        return Note(subject, "the plugin's files were not found", mend)
    words = [str(python), "-I", "-S", str(bridge.get("script")), "hook", name]
    return tried_hook(subject, words, trial, {}, mend)


def _outside_the_plugin(text: str, command: str) -> str:
    """There, agents have no prefix and the plugin's variables are not set."""
    text = text.replace("agent: selfsense:", "agent: ")
    if command == "selfsense":
        text = text.replace(f"`selfsense` below stands for `{PLUGIN_COMMAND}`.\n\n", "")
    lines = text.replace(PLUGIN_COMMAND, command).splitlines(keepends=True)
    return "".join(line for line in lines if "${CLAUDE_PLUGIN_" not in line)


@dataclass
class Placed:
    """What is in a host's folder, and for which scopes. A file that the user changed is theirs."""

    folder: Path
    scopes: list[str]
    digests: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> Placed:
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
            listed = stored["files"].items()
            # A project's manifest comes with a clone, so it must not name files elsewhere.
            known = {name: digest for name, digest in listed if _may_be_placed(name)}
            return cls(folder, list(stored["scopes"]), known)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return cls(folder, [], {})

    def is_ours(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and self.digests.get(name) == _digest(path.read_bytes())

    def theirs(self, wanted: dict[str, str]) -> list[str]:
        return [name for name in wanted if (self.folder / name).exists() and not self.is_ours(name)]

    def outdated(self, wanted: dict[str, str]) -> list[str]:
        theirs = self.theirs(wanted)
        differing = [name for name, text in wanted.items() if not self._is_current(name, text)]
        return [name for name in differing if name not in theirs]

    def place(self, scope: str, wanted: dict[str, str]) -> None:
        """The record comes first, so that `uninstall` knows the files after an interruption."""
        outdated = self.outdated(wanted)
        for name in outdated:
            (self.folder / name).unlink(missing_ok=True)
            self.digests[name] = _digest(wanted[name].encode())
        self.scopes = sorted({*self.scopes, scope})
        self._save()
        for name in outdated:
            console.write(self.folder / name, wanted[name])

    def removable(self, scope: str) -> list[str]:
        if self.scopes != [scope]:
            return []
        return [name for name in self.digests if self.is_ours(name)]

    def remove(self, scope: str) -> None:
        for name in self.removable(scope):
            (self.folder / name).unlink()
        for name in self.digests if self.scopes == [scope] else []:
            self._remove_empty_folders_above(name)
        self.scopes = [other for other in self.scopes if other != scope]
        self._save()

    def _is_current(self, name: str, text: str) -> bool:
        return self.is_ours(name) and self.digests[name] == _digest(text.encode())

    def _remove_empty_folders_above(self, name: str) -> None:
        depth = name.count("/")
        for parent in (self.folder / name).parents[:depth]:
            if parent.is_dir() and not parent.is_symlink() and not any(parent.iterdir()):
                parent.rmdir()

    def _save(self) -> None:
        if not self.scopes:
            (self.folder / MANIFEST).unlink(missing_ok=True)
            return
        stored = {"version": VERSION, "scopes": self.scopes, "files": self.digests}
        console.write(self.folder / MANIFEST, json.dumps(stored, indent=2) + "\n")


def _may_be_placed(name: str) -> bool:
    return name.startswith(("skills/", "agents/", "commands/", "plugins/")) and ".." not in name


def _digest(data: bytes) -> str:
    """Git may change the line ends of a file that nobody has edited."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


REMOVED = "Removed. `selfsense forget` deletes what was stored."


class SettingsChange:
    """The host's installer sets `after`. Nothing is written until the person has seen it."""

    def __init__(self, path: Path, scope: str) -> None:
        self.path = path
        self.scope = scope
        self.text, self.before = read_settings(path)
        self.after = self.before
        self.placed = Placed.read(path.parent)

    def print(self) -> None:
        print(json.dumps(self.after, indent=2))

    def install(self, wanted: dict[str, str], yes: bool, next_step: str) -> None:
        folder = self.path.parent
        for name in self.placed.theirs(wanted):
            say(f"Leaving {folder / name} as it is: it is yours.")
        writes = [f"Will write {folder / name}" for name in self.placed.outdated(wanted)]
        if self.after == self.before and not writes:
            say(f"Already installed in {self.path}; nothing to change.")
            return
        self._save_if_agreed(writes, yes)
        self.placed.place(self.scope, wanted)
        libraries.record(sys.executable)
        say(f"Installed. {next_step}")

    def uninstall(self, yes: bool) -> bool:
        """Returns whether anything of ours was there."""
        if self.after == self.before and self.scope not in self.placed.scopes:
            return False
        names = self.placed.removable(self.scope)
        self._save_if_agreed([f"Will remove {self.path.parent / name}" for name in names], yes)
        self.placed.remove(self.scope)
        return True

    def _save_if_agreed(self, other_changes: list[str], yes: bool) -> None:
        is_changed = self.after != self.before
        new_text = rendered_json(self.after, self.text)
        diff = console.diff(self.path, self.text, new_text) if is_changed else ""
        say("\n".join([diff, *other_changes]))
        confirm("Make these changes?", yes)
        if not is_changed:
            return
        if backup := back_up_unchanged(self.path, self.text):
            say(f"Backup: {backup}")
        console.write(self.path, new_text)


# What `doctor` reports, and its trial of a hook command.


@dataclass
class Note:
    subject: str
    text: str
    mend: str | None = None  # only a problem has one


def tried_hook(
    subject: str, words: list[str], payload: Json, variables: dict[str, str], mend: str
) -> Note:
    """A hook always exits 0, so the proof that it ran is the state in its scratch home."""
    with tempfile.TemporaryDirectory() as home:
        # With no project named, the hook takes the scratch folder for it.
        env = os.environ | variables | {"SELFSENSE_HOME": home, "CLAUDE_PROJECT_DIR": ""}
        with suppress(OSError, subprocess.TimeoutExpired):
            given = json.dumps(payload).encode()
            subprocess.run(words, input=given, env=env, cwd=home, capture_output=True, timeout=20)
        if any(Path(home).glob("sessions/*.json")):
            return Note(subject, "wired, and its hook command runs")
    command = words[-1] if words[1] == "-c" else words[0]
    return Note(subject, f"its hook command does not run, so every rule is blind: {command}", mend)


def wiring_note(subject: str, settings: Json, events: list[str], root: str, mend: str) -> Note:
    """Of a file of JSON hooks. The first of the events is tried. `root` is a plugin's folder."""
    ours = our_hooks(settings)
    if lacking := sorted(set(events) - set(ours)):
        return Note(subject, f"it lacks our hooks for {', '.join(lacking)}", mend)
    payload = {"session_id": "doctor", "hook_event_name": events[0]}
    variables = dict.fromkeys(("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT") if root else (), root)
    return tried_hook(
        subject,
        [shutil.which("sh") or "/bin/sh", "-c", ours[events[0]][0]],
        payload,
        variables,
        mend,
    )


# The shell that runs before each call, and starts Python only if a rule or the guard may apply.
# Claude Code has it in the hook's command, since a project's shared settings can name no file of
# ours. Codex has it in a file, since a changed command must be trusted again. `python -m
# selfsense.hosts.prefilter` prints that file, hooks/codex/gate.

STATE_FOLDERS = (
    '"$SELFSENSE_HOME" "${XDG_STATE_HOME:-$HOME/.local/state}/selfsense" '
    '"$HOME/Library/Application Support/selfsense" "$LOCALAPPDATA/selfsense"'
)
# `$s` begins with the session's id. This makes `$f` the path of its files, less their endings.
FIND_SESSION = (
    f'for d in {STATE_FOLDERS}; do f=$d/sessions/${{s%%\\"*}}; [ -e "$f.gate" ] && break; done; '
)
# With the payload in `$p`. It exits only if the session's gate file is whole and says that Python
# need not look: see rules/prefilter.py. A shell is slow on long text.
EXIT_IF_HARMLESS = (
    'if [ ${#p} -lt 10000 ]; then s=${p#*session_id\\"*\\"}; c=${p#*tool_input}; '
    f"{FIND_SESSION}"
    'g=$(cat "$f.gate"); h=${g%\\#*}; [ "$g" = "$h$h" ] && eval "${h#?}"; fi'
)
READ_PAYLOAD = 'p=$(cat); [ -n "$p" ] || exit 0'
AS_A_FILE = f"""#!/bin/sh
# Made by selfsense.hosts.installing. Gives the payload to "$@", unless the call is harmless.
{READ_PAYLOAD}
case $p in
    # A patch that was sent through the shell names its files from wherever the line has gone.
    *'"workspace_cwd"'*) ;;
    *) {EXIT_IF_HARMLESS} ;;
esac
printf %s "$p" | "$@"
"""


def in_front_of(command: str) -> str:
    return f'exec 2>/dev/null; {READ_PAYLOAD}; {EXIT_IF_HARMLESS}; printf %s "$p" | {command}'


if __name__ == "__main__":
    print(AS_A_FILE, end="")
