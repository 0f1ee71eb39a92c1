"""What the benchmarks share."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("BELTWATCH", CHECKOUT / "build/bin/beltwatch"))
SHARED = CHECKOUT.parent / "shared"
STONES = SHARED / "data/belt-stones"
WORK = CHECKOUT / "build/benchmarks"


@dataclass
class Usage:
    """What one whole process printed and used."""

    out: str
    err: str
    wall_s: float
    core_s: float
    peak_mb: float

    def last_json(self) -> Any:
        return json.loads([line for line in self.out.splitlines() if line.startswith("{")][-1])


def measure(*command: object) -> Usage:
    """Runs a command to its end, and raises if it fails."""
    WORK.mkdir(parents=True, exist_ok=True)
    out_path, err_path = WORK / f"{os.getpid()}.out", WORK / f"{os.getpid()}.err"
    with out_path.open("w") as out, err_path.open("w") as err:
        start = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=out, stderr=err)
        _, status, used = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
    core_s = used.ru_utime + used.ru_stime
    usage = Usage(out_path.read_text(), err_path.read_text(), wall_s, core_s, used.ru_maxrss / 1024)
    out_path.unlink()
    err_path.unlink()
    if status != 0:
        raise SystemExit(f"{command[0]} failed:\n{usage.err}")
    return usage


def require(path: Path) -> None:
    if not path.exists():
        raise SystemExit(f"{path} is absent; docs/benchmarks.md says where it comes from")


def judge(bars: dict[str, bool]) -> None:
    """Prints whether each bar is met, and fails if one is not."""
    for bar, met in bars.items():
        print(f"{'met' if met else 'MISSED':7}{bar}")
    if not all(bars.values()):
        raise SystemExit(1)
