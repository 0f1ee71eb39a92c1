"""Parts of belt-stones as datasets, and scoring on other-mine."""

import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from common import PROGRAM, SHARED, STONES, WORK, measure

OTHER_MINE = SHARED / "data/other-mine"
FULL_WELL = 4000
LEAST_IOU = 0.25


def frames(split: str, camera: str = "", most: int | None = None) -> list[Path]:
    """Of one split, and one camera if it is named; evenly spaced if there are over `most`."""
    found = sorted((STONES / "images" / split).glob(f"{camera}*"))
    count = min(most or len(found), len(found))
    return [found[i * len(found) // count] for i in range(count)]


def write_dark(source: Path, target: Path, light: float, random: np.random.Generator) -> None:
    electrons_of = ((np.arange(256) / 255) ** 2.2 * FULL_WELL * light).astype(np.float32)
    electrons = electrons_of[np.asarray(cv2.imread(str(source)), np.uint8)]
    electrons += random.standard_normal(electrons.shape, np.float32) * np.sqrt(electrons + 4)
    share = cv2.GaussianBlur(electrons, (0, 0), 0.7).clip(0, FULL_WELL) / FULL_WELL
    levels = (cv2.pow(share, 1 / 2.2) * 255).round().astype(np.uint8)
    cv2.imwrite(str(target), levels, [cv2.IMWRITE_JPEG_QUALITY, 85])


def dataset(name: str, splits: dict[str, list[Path]], light: float = 1) -> Path:
    """A dataset of those frames, made once. The split "" leaves them unsplit."""
    folder = WORK / "sets" / name
    if (folder / "classes.txt").exists():
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    random = np.random.default_rng(0)
    for split, pictures in splits.items():
        for kind in ("images", "labels"):
            (folder / kind / split).mkdir(parents=True)
        for picture in pictures:
            target = folder / "images" / split / picture.name
            if light == 1:
                target.symlink_to(picture)
            else:
                write_dark(picture, target, light, random)
            labels = STONES / "labels" / picture.parent.name / f"{picture.stem}.txt"
            (folder / "labels" / split / labels.name).symlink_to(labels)
    (folder / "cameras").symlink_to(STONES / "cameras")
    (folder / "classes.txt").write_text("stone\n")
    return folder


def simulated(pictures: int, seed: int) -> Path:
    folder = WORK / "sets" / f"simulated-{pictures}-{seed}"
    if not folder.exists():
        options = ["--pictures", pictures, "--seed", seed, "--size", "640x360"]
        measure(PROGRAM, "simulate", folder, *options)
    return folder


def train_once(name: str, *arguments: object) -> Path:
    """A model that is there is kept, so that the work can be stopped and taken up again."""
    model = WORK / "models" / f"{name}.onnx"
    if not model.exists():
        used = measure(PROGRAM, "train", "detector", *arguments, "--out", model, "--threads", 1)
        print(f"trained {name} in {used.core_s / 60:.1f} core-minutes", flush=True)
    return model


def scores(model: Path, data: Path, *options: object) -> Any:
    return measure(PROGRAM, "eval", data, "--model", model, "--json", *options).last_json()


def detect(model: Path, *arguments: object) -> list[Any]:
    out = measure(PROGRAM, "detect", *arguments, "--model", model, "--json").out
    return [json.loads(line) for line in out.splitlines()]


def iou(box: Sequence[float], coco: Sequence[float]) -> float:
    x, y, width, height = coco
    across = max(min(box[2], x + width) - max(box[0], x), 0)
    shared = across * max(min(box[3], y + height) - max(box[1], y), 0)
    return shared / ((box[2] - box[0]) * (box[3] - box[1]) + width * height - shared)


def other_mine(model: Path, corners: bool = True) -> Counter[str]:
    """Counts the rods ("iron") and lumps ("stone") found, the scars reported, and false boxes."""
    labels = json.loads((OTHER_MINE / "labels.json").read_text())
    names = {category["id"]: category["name"] for category in labels["categories"]}
    by_camera = defaultdict(list)
    for image in labels["images"]:
        by_camera[f"belt_corners = {image['belt_corners']}" if corners else ""].append(image)
    counts: Counter[str] = Counter()
    WORK.mkdir(parents=True, exist_ok=True)
    camera = WORK / "other-mine.toml"
    for settings, images in by_camera.items():
        camera.write_text(settings)
        pictures = [OTHER_MINE / image["file_name"] for image in images]
        for image, line in zip(images, detect(model, *pictures, "--camera", camera), strict=True):
            truths = [one for one in labels["annotations"] if one["image_id"] == image["id"]]
            for found in line["objects"]:
                near = [one for one in truths if iou(found["box"], one["bbox"]) > LEAST_IOU]
                kinds = [names[one["category_id"]] for one in near if not one["iscrowd"]]
                if found["class"] in kinds:
                    counts[found["class"]] += 1
                    sure = [one for one in near if not one["iscrowd"]]
                    truths.remove(sure[kinds.index(found["class"])])
                elif not any(one["iscrowd"] for one in near):
                    counts["false"] += 1
                    counts["scar"] += "scar" in kinds
    return counts


def other_mine_text(counts: Counter[str]) -> str:
    return (
        f"{counts['iron']} of 4 rods, {counts['stone']} of 5 lumps, "
        f"{counts['false']} false ({counts['scar']} on scars)"
    )
