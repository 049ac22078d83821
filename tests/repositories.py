"""Real git repositories, with commits at chosen times."""

import os
import subprocess
import time

import pytest

ME, TEAMMATE = "me@example.com", "teammate@example.com"


def needs_git(*oldest):
    version = subprocess.check_output(["git", "version"], text=True).split()[2].split(".")
    return pytest.mark.skipif(tuple(map(int, version[:2])) < oldest, reason="this git lacks it")


class Repository:
    def __init__(self, path):
        self.path, self.made = path, 0
        path.mkdir(exist_ok=True)
        if not (path / ".git").exists():
            self.git("init")
            self.git("symbolic-ref", "HEAD", "refs/heads/main")  # `init -b` came with git 2.28
        self.git("config", "user.email", ME)
        self.git("config", "user.name", "Me")

    def git(self, *words, minutes_ago=0, written_ago=None, author=ME):
        def date(minutes):
            return f"{int(time.time() - minutes * 60)} +0000"

        env = os.environ | {
            "GIT_AUTHOR_DATE": date(minutes_ago if written_ago is None else written_ago),
            "GIT_COMMITTER_DATE": date(minutes_ago),
            "GIT_AUTHOR_EMAIL": author,
        }
        return subprocess.run(
            ["git", *map(str, words)],
            cwd=self.path,
            env=env,
            check=True,
            capture_output=True,
            text=True,
        ).stdout

    def commit(self, *paths, minutes_ago=0, author=ME):
        self.made += 1
        for name in paths or [f"src/{self.path.name}{self.made}.py"]:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(f"{self.made}\n" * (9 if name.startswith("src") else 1))
            self.git("add", name)
        self.git(
            "commit",
            "-m",
            f"Change {self.path.name} {self.made}",
            minutes_ago=minutes_ago,
            author=author,
        )
