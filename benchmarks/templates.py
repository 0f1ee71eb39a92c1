"""The template route's AP50 on belt-stones: from all of train, and from 50 frames of one camera."""

import shutil
from pathlib import Path

from common import PROGRAM, STONES, WORK, Usage, judge, measure, require

MODEL = WORK / "stones.templates"


def train(data: Path, out: Path) -> Usage:
    return measure(PROGRAM, "train", "templates", data, "--out", out, "--threads", 1, "--json")


def stones_model() -> Path:
    require(STONES)
    if not MODEL.exists():
        train(STONES, MODEL)
    return MODEL


def write_subset(folder: Path, pictures: list[Path]) -> Path:
    """A dataset of some of belt-stones' pictures, each in its own split."""
    shutil.rmtree(folder, ignore_errors=True)
    for picture in pictures:
        split = picture.parent.name
        for name in (f"images/{split}/{picture.name}", f"labels/{split}/{picture.stem}.txt"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(STONES / name, folder / name)
    (folder / "classes.txt").write_text("stone\n")
    return folder


def few_frames(camera: str) -> Path:
    """50 frames, evenly spread over the camera's train, and all of its val."""
    frames = sorted(STONES.glob(f"images/train/{camera}_*"))
    chosen = [frames[i * len(frames) // 50] for i in range(50)]
    return write_subset(WORK / f"few-{camera}", [*chosen, *STONES.glob(f"images/val/{camera}_*")])


def main() -> None:
    require(STONES)
    print("| Trained on | Core-seconds | AP50 | AP50-95 | Precision | Recall |")
    print("|---|---|---|---|---|---|")
    bars = {}
    for camera in ("", "a", "b"):
        data, out = (few_frames(camera), WORK / "few.templates") if camera else (STONES, MODEL)
        usage = train(data, out)
        line = usage.last_json()
        name = f"50 frames of camera {camera}" if camera else "train"
        scores = [f"{line[key]:.3f}" for key in ("ap50", "ap50_95", "precision", "recall")]
        print(f"| {name} | {usage.core_s:.0f} | {' | '.join(scores)} |", flush=True)
        if camera:
            bars[f"AP50 at least 0.3 from {name}"] = line["ap50"] >= 0.3
    judge(bars)


if __name__ == "__main__":
    main()
