"""Fixtures for the tests that run the built command as a user does."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

CHECKOUT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("BELTWATCH", CHECKOUT / "build/bin/beltwatch")).resolve()


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def lines(self) -> list[Any]:
        """Standard output as JSON Lines."""
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def error(self) -> str:
        """The only error line on standard error."""
        (line,) = [line for line in self.err.splitlines() if line.startswith("error: ")]
        return line


Run = Callable[..., Outcome]


@pytest.fixture
def beltwatch(tmp_path: Path) -> Run:
    """Runs the command in tmp_path with no environment, and checks its exit status."""

    def run(*arguments: object, status: int = 0) -> Outcome:
        command = [str(PROGRAM), *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env={}, capture_output=True, text=True, timeout=600, check=False
        )
        assert done.returncode == status, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def shared() -> Path:
    """Public data and peer models, kept beside the checkout and absent for most users."""
    folder = CHECKOUT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip(f"{folder} is absent")
    return folder
