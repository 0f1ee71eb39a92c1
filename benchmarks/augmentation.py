"""Trains the slim network once for each treatment, and scores it on plain and on covered stones."""

import shutil
from pathlib import Path

import cv2
import numpy as np
from common import PROGRAM, STONES, WORK, measure, require
from numpy.typing import NDArray

EPOCHS = 8
COVERED_SHARE = 0.4

BASELINE = {
    "--from": "scratch",
    "--degrade": "0",
    "--viewpoint": "0",
    "--seed": "0",
    "--anchors": "stock",
    "--mosaic": "0",
    "--cutmix": "0",
    "--gridmask": "0",
    "--drop-block": "0",
}
RUNS = {
    "baseline": {},
    "baseline, another seed": {"--seed": "1"},
    "fitted anchors": {"--anchors": "fitted"},
    "GridMask": {"--gridmask": "0.5"},
    "CutMix": {"--cutmix": "0.5"},
    "Mosaic": {"--mosaic": "0.5"},
    "DropBlock": {"--drop-block": "0.1"},
    "fitted anchors and Mosaic": {"--anchors": "fitted", "--mosaic": "0.5"},
}


def cover(
    picture: NDArray[np.uint8], boxes: NDArray[np.float64], random: np.random.Generator
) -> NDArray[np.uint8]:
    """Hides one side of each box, up to a ragged edge, under load from further along the belt."""
    height, width = picture.shape[:2]
    result = picture.astype(np.float64)
    rows, columns = np.mgrid[:height, :width]
    for x, y, w, h in boxes * (width, height, width, height):
        u, v = (columns - x) / w, (rows - y) / h
        inside = (abs(u) < 0.5) & (abs(v) < 0.5)
        angle = random.uniform(0, 2 * np.pi)
        ragged = cv2.resize(random.normal(0, 0.06, (48, 48)), (width, height))
        depth = u * np.cos(angle) + v * np.sin(angle) + ragged
        hidden = (depth > np.quantile(depth[inside], 1 - COVERED_SHARE)) & inside
        weight = cv2.GaussianBlur(hidden.astype(np.float64), (0, 0), 1.5)[..., None]
        load = np.roll(picture, round(1.1 * h) * (-1 if y < height / 2 else 1), axis=0)
        result = weight * load + (1 - weight) * result
    return result.round().astype(np.uint8)


def write_covered_val(folder: Path) -> None:
    random = np.random.default_rng(0)
    shutil.copytree(STONES / "labels/val", folder / "labels", copy_function=shutil.copyfile)
    (folder / "images").mkdir()
    (folder / "classes.txt").write_text("stone\n")
    for path in sorted((STONES / "images/val").iterdir()):
        numbers = (folder / "labels" / f"{path.stem}.txt").read_text().split()
        boxes = np.array(numbers, np.float64).reshape(-1, 5)[:, 1:]
        picture = np.asarray(cv2.imread(str(path)), np.uint8)
        cv2.imwrite(str(folder / "images" / path.name), cover(picture, boxes, random))


def main() -> None:
    require(STONES)
    covered = WORK / "covered"
    if not covered.exists():
        write_covered_val(covered)
    print("| Run | Plain AP50 | Plain AP50-95 | Covered AP50 | Covered AP50-95 |")
    print("|---|---|---|---|---|")
    for name, changes in RUNS.items():
        # A model that is there is kept, so that the work can be stopped and taken up again.
        model = WORK / "augmentation" / f"{name}.onnx"
        if not model.exists():
            settings = [part for pair in (BASELINE | changes).items() for part in pair]
            schedule = ["--epochs", EPOCHS, "--threads", 1, "--cache-mb", 4096]
            measure(PROGRAM, "train", "detector", STONES, "--out", model, *schedule, *settings)
        cells = [name]
        for data in (STONES, covered):
            scores = measure(PROGRAM, "eval", data, "--model", model, "--json").last_json()
            cells += [f"{scores['ap50']:.3f}", f"{scores['ap50_95']:.3f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
