"""Times training beside Ultralytics at 320x320, and checks how cost grows with the dataset."""

import shutil
from pathlib import Path

from common import CHECKOUT, PROGRAM, STONES, WORK, Usage, judge, measure, require

PEER_PYTHON = CHECKOUT / ".pixi/envs/ultralytics/bin/python"
CACHE_MB = 256


def linked_copies(name: str, copies: int) -> Path:
    """belt-stones with its training pictures so many times over, in a folder we may write to."""
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    for source in STONES.glob("*/*/*"):
        parent = folder / source.parent.relative_to(STONES)
        parent.mkdir(parents=True, exist_ok=True)
        for copy in range(copies):
            (parent / f"{copy}{source.name}").symlink_to(source)
    shutil.copyfile(STONES / "data.yaml", folder / "data.yaml")
    return folder


def train(data: Path, *options: object) -> Usage:
    model = WORK / "speed.onnx"
    fixed = ["--from", "scratch", "--out", model, "--json"]
    plain = ["--composite", 0, "--degrade", 0, "--viewpoint", 0]
    return measure(PROGRAM, "train", "detector", data, *fixed, *plain, *options)


def main() -> None:
    require(STONES)
    once, tenfold = linked_copies("once", 1), linked_copies("tenfold", 10)
    checks = [measure(PROGRAM, "dataset", "check", data) for data in (once, tenfold)]
    print(f"dataset check: {checks[0].wall_s:.1f} s, and {checks[1].wall_s:.1f} s for ten times")

    script = Path(__file__).with_name("peer_train.py")
    peer = measure(PEER_PYTHON, script, once / "data.yaml", 320, WORK).last_json()["pictures_per_s"]
    ours = train(once, "--input", "320x320", "--epochs", 1).last_json()["pictures_per_s"]
    print(f"pictures/s: {ours:.0f}; the peer: {peer:.0f}")

    for path in tenfold.glob("*/val/[1-9]*"):
        path.unlink()
    small, large = (
        train(data, "--minutes", 0.1, "--cache-mb", CACHE_MB) for data in (once, tenfold)
    )
    print(
        f"peak MB with a {CACHE_MB} MB cache: {small.peak_mb:.0f}; ten times: {large.peak_mb:.0f}"
    )
    judge(
        {
            f"training at least 2x the peer ({ours / peer:.1f}x)": ours >= 2 * peer,
            "dataset check under 5 s": checks[0].wall_s < 5,
            "dataset check linear": checks[1].wall_s < 12 * checks[0].wall_s,
            "training memory flat": large.peak_mb < 1.1 * small.peak_mb,
        }
    )


if __name__ == "__main__":
    main()
