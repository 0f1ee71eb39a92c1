"""Small datasets in every format, for the tests of `beltwatch dataset`."""

import json
import zlib
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from conftest import Run
from pycocotools.coco import COCO

# A stone at [20, 10, 60, 40] in a picture of 100x50.
BOX = [20, 10, 60, 40]
ROW = "0 0.4 0.5 0.4 0.6\n"
PICTURE = None

Files = dict[str, str | bytes | None]


def scene(name: str, width: int = 100, height: int = 50) -> np.ndarray:
    coarse = np.random.default_rng(zlib.crc32(name.encode())).integers(0, 255, (8, 8, 3), np.uint8)
    return cv2.resize(coarse, (width, height))


def encode(picture: np.ndarray, extension: str = ".jpg") -> bytes:
    return cv2.imencode(extension.lower(), picture)[1].tobytes()


def make(folder: Path, files: Files) -> Path:
    """Writes the files, with a picture of its own for each PICTURE."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = encode(scene(name), path.suffix) if content is PICTURE else content
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def voc(name: str = "stone", box: list[Any] = BOX, size: tuple[int, int] = (100, 50)) -> str:
    return f"""<annotation><filename>stale.jpg</filename>
        <size><width>{size[0]}</width><height>{size[1]}</height></size>
        <object><name>{name}</name><bndbox><xmin>{box[0]}</xmin><ymin>{box[1]}</ymin>
        <xmax>{box[2]}</xmax><ymax>{box[3]}</ymax></bndbox></object></annotation>"""


def coco(picture: str, names: tuple[str, ...] = ("stone",), **changes: Any) -> str:
    stone = {"id": 9, "image_id": 4, "category_id": names.index("stone"), "bbox": [20, 10, 40, 30]}
    return json.dumps(
        {
            "images": [{"id": 4, "file_name": picture, "width": 100, "height": 50}],
            "annotations": [stone | changes],
            "categories": [{"id": i, "name": name} for i, name in enumerate(names)],
        }
    )


def labelme(picture: str, kind: str = "rectangle", points: Any = ((60, 40), (20, 10))) -> str:
    shape = {"label": "stone", "shape_type": kind, "points": points}
    return json.dumps(
        {"shapes": [shape], "imagePath": picture, "imageWidth": 100, "imageHeight": 50}
    )


def boxes_of(beltwatch: Run, tmp_path: Path, source: object, status: int = 0) -> list[Any]:
    """Converts to COCO and returns (split, class, box) for every box, as pycocotools reads it."""
    beltwatch("dataset", "convert", source, "as-coco", "--to", "coco", status=status)
    found = []
    for file in sorted((tmp_path / "as-coco/annotations").iterdir()):
        judge = COCO(file)
        for label in judge.anns.values():
            x, y, w, h = label["bbox"]
            box = [round(value, 1) for value in (x, y, x + w, y + h)]
            found.append((file.stem[10:], judge.cats[label["category_id"]]["name"], box))
    return found


def check(beltwatch: Run, path: object, status: int = 0) -> dict[str, Any]:
    (line,) = beltwatch("dataset", "check", path, "--json", status=status).lines
    return line


YOLO_TREE: Files = {
    "images/train/1.jpg": PICTURE,
    "labels/train/1.txt": ROW,
    "images/val/1.JPG": PICTURE,
    "labels/val/1.TXT": ROW,
}

# Each holds one stone in train and one in val.
LAYOUTS: dict[str, Files] = {
    "ultralytics": YOLO_TREE
    | {"data.yaml": "train: images/train\nval: images/val\nnames: {0: stone}"},
    "yaml from another machine": YOLO_TREE
    | {
        "belt.yml": "path: D:\\belt\ntrain: D:\\belt\\images\\train\n"
        "val: [images/val]\nnames: [stone]"
    },
    "yaml of lists": {
        "data.yaml": "train: t.txt\nval: v.txt\nnames: [stone]",
        "t.txt": "./images/1.jpg\r\n",
        "v.txt": "/content/belt/images/2.jpg",
        "images/1.jpg": PICTURE,
        "images/2.jpg": PICTURE,
        "labels/1.txt": ROW,
        "labels/2.txt": ROW,
    },
    "classes.txt": YOLO_TREE | {"classes.txt": "\ufeffstone\r\n\r\n"},
    "darknet": {
        "obj.names": "stone",
        "train.txt": "data/obj/1.jpg",
        "valid.txt": "data/obj/2.jpg",
        "obj/1.jpg": PICTURE,
        "obj/1.txt": ROW,
        "obj/2.jpg": PICTURE,
        "obj/2.jpg.txt": ROW,
    },
    "roboflow yolo": {
        "data.yaml": "train: ../train/images\nval: ../valid/images\nnc: 1\nnames: ['stone']",
        "train/images/a_jpg.rf.1f.jpg": PICTURE,
        "train/labels/a_jpg.rf.1f.txt": ROW,
        "valid/images/b_jpg.rf.2e.jpg": PICTURE,
        "valid/labels/b_jpg.rf.2e.txt": ROW,
    },
    "vocdevkit": {
        "VOC2007/JPEGImages/1.jpg": PICTURE,
        "VOC2007/Annotations/1.xml": voc(),
        "VOC2007/JPEGImages/2.jpeg": PICTURE,
        "VOC2007/Annotations/2.XML": voc(),
        "VOC2007/SegmentationClass/1.png": PICTURE,
        "VOC2007/ImageSets/Segmentation/val.txt": "1",
        "VOC2007/ImageSets/Main/trainval.txt": "1\n2\n",
        "VOC2007/ImageSets/Main/val.txt": "2\n",
        "VOC2007/ImageSets/Main/stone_val.txt": "1 -1\n",
        "VOC2007/ImageSets/Main/test.txt": "",
    },
    "voc beside pictures": {
        "train/1.jpg": PICTURE,
        "train/1.xml": voc(),
        "val/1.png": PICTURE,
        "val/1.xml": voc(),
    },
    "voc in sibling folders": {
        "train/图片/1.jpg": PICTURE,
        "train/标注/1.xml": voc(),
        "val/图片/1.jpg": PICTURE,
        "val/标注/1.xml": voc(),
    },
    "coco": {
        "train2017/1.jpg": PICTURE,
        "annotations/instances_train2017.json": coco("1.jpg"),
        "val2017/1.jpg": PICTURE,
        "annotations/instances_val2017.json": coco("1.jpg"),
        "annotations/captions_val2017.json": coco("1.jpg", bbox=None),
    },
    "coco over one folder": {
        "images/1.jpg": PICTURE,
        "train.json": coco("C:\\belt\\1.jpg"),
        "images/2.jpg": PICTURE,
        "val.JSON": coco("images/2.jpg"),
    },
    "roboflow coco": {
        "train/1.jpg": PICTURE,
        "train/_annotations.coco.json": coco("1.jpg", ("wood", "stone")),
        "valid/1.jpg": PICTURE,
        "valid/_annotations.coco.json": coco("1.jpg", ("stone", "wood")),
    },
    "labelme": {
        "train/1.jpg": PICTURE,
        "train/1.json": labelme("..\\old\\9.jpg"),
        "val/2.jpg": PICTURE,
        "val/renamed.json": labelme("2.jpg"),
    },
    # labelImg saves each batch's classes in the order in which they were typed.
    "reordered class lists": YOLO_TREE
    | {
        "data.yaml": "names: [stone, wood]",
        "labels/train/classes.txt": "stone\nwood",
        "labels/val/classes.txt": "wood\nstone",
        "labels/val/1.TXT": "1" + ROW[1:],
    },
}
