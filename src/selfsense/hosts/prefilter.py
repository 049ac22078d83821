"""The shell that runs before each call, and starts Python only if a rule or the guard may apply.

Claude Code has it in the hook's command, since a project's shared settings can name no file of
ours. Codex has it in a file, since a changed command must be trusted again.
`python -m selfsense.hosts.prefilter` prints that file, hooks/codex/gate.
"""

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
# Made by selfsense.hosts.gate. Gives the payload to "$@", unless the call is harmless.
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
