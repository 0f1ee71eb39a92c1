"""`beltwatch dataset check`, `convert` and `split` on the folders that labelling tools leave."""

import base64
import json
import re
import shutil
import struct
from pathlib import Path

import cv2
import numpy as np
import pytest
from conftest import Run
from dataset_files import (
    BOX,
    LAYOUTS,
    PICTURE,
    ROW,
    YOLO_TREE,
    Files,
    boxes_of,
    check,
    coco,
    encode,
    labelme,
    make,
    scene,
    voc,
)

STRAYS: Files = {
    "Thumbs.db": b"\xd0\xcf",
    "README.txt": "Belt 5",
    "notes.json": '{"categories": []}',
    "project.xml": "<project/>",
    "._1.jpg": b"\0",
    "__MACOSX/1.xml": "<annotation",
    "hyp.yaml": "lr: 1",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reads_the_usual_layouts(beltwatch: Run, tmp_path: Path, layout: str) -> None:
    make(tmp_path / "in", LAYOUTS[layout] | STRAYS)
    result = check(beltwatch, "in")
    assert (result["images"], result["boxes"], result["problems"]) == (2, {"stone": 2}, [])
    assert boxes_of(beltwatch, tmp_path, "in") == [("train", "stone", BOX), ("val", "stone", BOX)]


@pytest.mark.parametrize(
    ("layout", "part", "images"),
    [
        ("ultralytics", "data.yaml", 2),
        ("ultralytics", "images/val/", 1),
        ("roboflow yolo", "valid", 1),
        ("coco", "annotations/instances_val2017.json", 1),
    ],
)
def test_takes_a_file_or_one_split(
    beltwatch: Run, tmp_path: Path, layout: str, part: str, images: int
) -> None:
    make(tmp_path / "in", LAYOUTS[layout])
    result = check(beltwatch, f"in/{part}")
    assert (result["images"], result["boxes"], result["problems"]) == (
        images,
        {"stone": images},
        [],
    )


def test_follows_a_yaml_out_of_its_folder(beltwatch: Run, tmp_path: Path) -> None:
    make(tmp_path / "belt", YOLO_TREE)
    make(
        tmp_path,
        {"cfg/b.yaml": "path: ../belt\ntrain: images/train\nval: images/val\nnames: [stone]"},
    )
    assert check(beltwatch, "cfg/b.yaml")["boxes"] == {"stone": 2}


@pytest.mark.parametrize(
    ("name", "label", "line", "words", "box"),
    [
        ("a.xml", voc(size=(0, 0)), None, "no picture size", BOX),
        ("a.xml", voc(box=[40, 20, 120, 80], size=(200, 100)), None, "scaled", BOX),
        ("a.xml", voc(size=(50, 100)), None, "took the picture's size", BOX),
        ("a.xml", voc(box=[60, 40, 20, 10]), 3, "swapped", BOX),
        ("a.xml", voc(box=[-5, 10, 160, 40]), 3, "clipped", [0, 10, 100, 40]),
        ("a.txt", ROW + "\n0 0.5 0.5 0 0.2", 3, "no area", BOX),
        ("a.xml", voc("Stone."), 3, "renamed", BOX),
        ("a.xml", voc("\uff53\uff54one"), 3, "renamed", BOX),
        ("a.txt", ROW + ROW, 2, "repeats", BOX),
        ("a.txt", "0 0.2 0.2 0.6 0.3 0.4 0.8", None, "bounding box", BOX),
        (
            "a.json",
            labelme("a.jpg", "circle", [[50, 25], [53, 29]]),
            None,
            "bounding",
            [45, 20, 55, 30],
        ),
        (
            "c.json",
            coco("a.jpg", bbox=[], segmentation=[[20, 10, 60, 20, 30, 40]]),
            None,
            "bounding",
            BOX,
        ),
    ],
)
def test_reports_each_repair(
    beltwatch: Run,
    tmp_path: Path,
    name: str,
    label: str,
    line: int | None,
    words: str,
    box: list[int],
) -> None:
    make(tmp_path / "in", {"a.jpg": PICTURE, name: label, "classes.txt": "stone"})
    (problem,) = check(beltwatch, "in")["problems"]
    assert (problem["file"], problem["line"], problem["repaired"]) == (f"in/{name}", line, True)
    assert words in problem["message"]
    assert boxes_of(beltwatch, tmp_path, "in") == [("", "stone", box)]


@pytest.mark.parametrize(
    ("name", "content", "line", "words"),
    [
        ("a.txt", ROW + "0 0.5 0.5 0.1", 2, "4 numbers"),
        ("a.txt", "stone 0.5 0.5 0.1 0.1", 1, "not a number"),
        ("a.txt", "1 0.5 0.5 0.1 0.1", 1, "not in the class list"),
        ("a.txt", "0 40 25 40 30", 1, "not pixels"),
        ("a.txt", ROW.encode("utf-16"), 1, "UTF-8"),
        ("a.xml", "", 1, "not valid XML"),
        ("a.xml", voc()[:-30], 4, "not valid XML"),
        ("a.xml", voc(box=[20, "", 60, 40]), 3, "no <ymin>"),
        ("a.xml", voc(box=[200, 10, 260, 40]), 3, "outside"),
        ("a.xml", voc(box=[20, 10, 1e300, 40]), 3, "outside"),
        ("a.xml", voc(box=[5, 10, 30, 40], size=(50, 100)), None, "on its side"),
        ("a.xml", voc() + voc(), 4, "goes on after"),
        ("a.xml", voc(name="a\x1bb"), 3, "control character"),
        ("a.xml", voc(name=""), 3, "no class name"),
        ("a.xml", voc(name="矸石").encode("gbk"), 3, "UTF-8"),
        ("a.json", labelme("a.jpg")[:-9], 1, "ends early"),
        ("a.json", labelme("a.jpg", points=[[1, None]]), None, "points"),
        ("c.json", coco("a.jpg", category_id=7), None, "no category"),
        ("c.json", coco("a.jpg", bbox=[1, 2, 3]), None, "annotation 9"),
        ("c.json", coco("a.jpg")[:-9], 1, "ends early"),
    ],
)
def test_never_turns_an_object_into_background(
    beltwatch: Run, tmp_path: Path, name: str, content: str | bytes, line: int | None, words: str
) -> None:
    files: Files = {"a.jpg": PICTURE, "b.jpg": PICTURE, "b.txt": ROW, "classes.txt": "stone"}
    make(tmp_path / "in", files | {name: content})
    result = check(beltwatch, "in", status=1)
    assert (result["images"], result["backgrounds"]) == (1, 0)
    problem = result["problems"][0]
    assert (problem["file"], problem["line"], problem["repaired"]) == (f"in/{name}", line, False)
    assert words in problem["message"]
    assert "left out" in problem["message"]
    assert boxes_of(beltwatch, tmp_path, "in", status=1) == [("", "stone", BOX)]


def test_only_a_picture_among_labelled_ones_is_background(beltwatch: Run, tmp_path: Path) -> None:
    make(tmp_path / "in", LAYOUTS["ultralytics"] | {"images/train/2.jpg": PICTURE})
    assert check(beltwatch, "in")["backgrounds"] == 1
    shutil.rmtree(tmp_path / "in/labels/val")
    result = check(beltwatch, "in", status=1)
    assert (result["images"], result["backgrounds"]) == (2, 1)
    assert result["problems"][-1]["file"] == "in/images/val"


def test_a_label_does_not_stray_to_a_namesake(beltwatch: Run, tmp_path: Path) -> None:
    files: Files = {"mon/1.xml": voc("wood"), "tue/1.jpg": PICTURE, "tue/2.jpg": PICTURE}
    make(
        tmp_path / "in",
        files
        | {"tue/2.xml": voc(), "tue/3.xml": voc(), "tue/3.bmp": PICTURE, "tue/3.png": PICTURE},
    )
    result = check(beltwatch, "in", status=1)
    assert (result["images"], result["boxes"]) == (2, {"stone": 1})
    assert [p["file"] for p in result["problems"] if not p["repaired"]] == [
        "in/mon/1.xml",
        "in/tue/3.xml",
    ]


def test_counts_a_picture_labelled_twice_once(beltwatch: Run, tmp_path: Path) -> None:
    make(
        tmp_path / "in", {"images/a.jpg": PICTURE, "Annotations/a.xml": voc(), "labels/a.txt": ROW}
    )
    result = check(beltwatch, "in")
    assert (result["images"], result["boxes"], result["classes"]) == (1, {"stone": 1}, ["stone"])


def test_merges_spellings_unless_both_are_declared(beltwatch: Run, tmp_path: Path) -> None:
    pictures: Files = {"a.jpg": PICTURE, "b.jpg": PICTURE, "c.jpg": PICTURE}
    make(
        tmp_path / "in", pictures | {"a.xml": voc("rod"), "b.xml": voc("Rod"), "c.xml": voc("Rod")}
    )
    assert check(beltwatch, "in")["boxes"] == {"Rod": 3}
    make(tmp_path / "in", {"classes.txt": "rod\nRod"})
    assert check(beltwatch, "in")["boxes"] == {"rod": 1, "Rod": 2}


@pytest.mark.parametrize("orientation", range(1, 9))
def test_labels_are_of_the_upright_picture(
    beltwatch: Run, tmp_path: Path, orientation: int
) -> None:
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
    stored = encode(scene("a"))
    jpeg = stored[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + stored[2:]
    make(tmp_path / "in", {"a.jpg": jpeg, "a.txt": ROW, "classes.txt": "stone"})
    height, width = cv2.imread(str(tmp_path / "in/a.jpg")).shape[:2]
    box = [width // 5, height // 5, width * 3 // 5, height * 4 // 5]
    assert boxes_of(beltwatch, tmp_path, "in") == [("", "stone", box)]
    assert (tmp_path / "as-coco/images/a.jpg").read_bytes() == jpeg


def test_finds_damaged_pictures_and_leaks(beltwatch: Run, tmp_path: Path) -> None:
    whole = encode(scene("whole", 400, 200))
    files: Files = {"images/train/cut.jpg": whole[: len(whole) // 2], "images/train/empty.png": b""}
    files |= {"images/val/copy.png": encode(scene("images/train/1.jpg", 200, 100), ".png")}
    make(tmp_path / "in", LAYOUTS["ultralytics"] | files)
    result = check(beltwatch, "in", status=1)
    messages = {Path(p["file"]).name: p["message"] for p in result["problems"] if not p["repaired"]}
    assert result["images"] == 3
    assert messages.keys() == {"cut.jpg", "empty.png", "copy.png"}
    assert "near-duplicate of in/images/train/1.jpg" in messages["copy.png"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "no such file"),
        ({"a.jpg": PICTURE}, "holds no pictures with"),
        ({"data.yaml": "names: [stone\ntrain: x"}, "data.yaml:2: not valid YAML"),
        ({"a.jpg": PICTURE, "annotations.xml": "<annotations><image/></annotations>"}, "CVAT"),
        ({"a.jpg": PICTURE, "a.json": '{"shapes":' + "[" * 10**5 + "]" * 10**5 + "}"}, "a.json"),
        (YOLO_TREE | {"cameras/a.toml": "belt_corner = 1"}, "a.toml:1: unknown setting"),
    ],
)
def test_refuses_what_is_no_dataset(
    beltwatch: Run, tmp_path: Path, files: Files, words: str
) -> None:
    make(tmp_path / "in", files)
    checked = beltwatch("dataset", "check", "in", status=1)
    assert words in checked.error
    assert words in beltwatch("dataset", "convert", "in", "out", status=1).err
    assert not (tmp_path / "out").exists()


def test_never_writes_into_its_input(beltwatch: Run, tmp_path: Path) -> None:
    before = sorted(make(tmp_path / "in", LAYOUTS["ultralytics"]).rglob("*"))
    assert "already exists" in beltwatch("dataset", "convert", "in", "in", status=1).error
    assert "is inside" in beltwatch("dataset", "split", "in", "in/new", status=1).error
    beltwatch("dataset", "check", "in", "--report", "in/data.yaml", status=2)
    beltwatch("dataset", "convert", "in", "out", "--to", "csv", status=2)
    for shares in ("100/0/0", "60/40", "60/nan/20"):
        beltwatch("dataset", "split", "in", "out", "--shares", shares, status=2)
    assert sorted((tmp_path / "in").rglob("*")) == before


def test_split_keeps_folders_of_frames_whole(beltwatch: Run, tmp_path: Path) -> None:
    frames = [f"pass{p}/{f}" for p in range(10) for f in range(3)]
    make(
        tmp_path / "in", {f"{f}.jpg": PICTURE for f in frames} | {f"{f}.xml": voc() for f in frames}
    )
    for out, options, counts in (("a", [], [18, 6, 6]), ("b", ["--shares", "80/20/0"], [24, 6])):
        (line,) = beltwatch("dataset", "split", "in", out, "--json", *options).lines
        assert [split["images"] for split in line["splits"].values()] == counts
        pictures = (tmp_path / out).glob("images/*/*.jpg")
        assert len({(p.parent.name, p.stem.split("_")[0]) for p in pictures}) == 10
        assert check(beltwatch, out)["splits"] == line["splits"]


def test_report_is_one_file_and_keeps_names_as_text(beltwatch: Run, tmp_path: Path) -> None:
    make(tmp_path / "in", {"<u>.jpg": PICTURE, "<u>.xml": voc("&lt;u&gt;石", [-9, 1, 30, 30])})
    beltwatch("dataset", "check", "in", "--report", "check.html")
    page = (tmp_path / "check.html").read_text()
    assert "<u>" not in page
    assert "石" in page
    assert "clipped" in page
    (link,) = re.findall(r'(?:href|src)="([^"]*)"', page)
    jpeg = base64.b64decode(link.removeprefix("data:image/jpeg;base64,"), validate=True)
    shown = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert cv2.PSNR(shown, scene("<u>.jpg")) > 25


@pytest.mark.parametrize(
    ("name", "size", "boxes", "repair", "last_box"),
    [
        ("voc-chinese-class.xml", (320, 160), dict.fromkeys("稍愿伟指", 1), "", [248, 37, 294, 77]),
        ("voc-chinese-path.xml", (5028, 2280), {"dirt": 5}, "", [3582, 1269, 3752, 1576]),
        ("voc-zero-size.xml", (120, 120), {"face": 1}, "size", [36, 22, 90, 93]),
        ("voc-zero-area-box.xml", (640, 480), {"RBC": 12, "WBC": 1}, "no area", None),
        ("voc-float-empty-fields.xml", (500, 338), {"person": 2}, "", [365, 83, 500, 333]),
        (
            "voc-negative-coord.xml",
            (800, 1271),
            {"boxBad": 2, "boxBomb": 1, "minBox": 3},
            "clipped",
            None,
        ),
        ("voc-no-size-no-object.xml", (64, 48), {}, "size", None),
        (
            "voc-rotated-box.xml",
            (512, 290),
            {"dog": 3, "person": 1},
            "rotated",
            [193, 120.1, 312.1, 229.5],
        ),
        ("labelme-rectangles.json", (500, 338), {"person": 2}, "", [365, 83, 500, 333]),
        ("yolo-empty.txt", (64, 48), {}, "", None),
        ("yolo-boxes-and-polygons.txt", (768, 640), {"1": 23}, "polygons", None),
        ("coco-uppercase-ext.JSON", None, {"cat": 12}, "", None),
        (
            "coco-labelme-export.json",
            None,
            {"person": 6, "bus": 2, "bottle": 1, "car": 1, "chair": 1, "sofa": 1},
            "",
            None,
        ),
    ],
)
def test_reads_files_of_real_tools(
    beltwatch: Run,
    tmp_path: Path,
    shared: Path,
    name: str,
    size: tuple[int, int] | None,
    boxes: dict[str, int],
    repair: str,
    last_box: list[float] | None,
) -> None:
    label = (shared / "data/label-samples" / name).read_bytes()
    sizes = {f"{Path(name).stem}.jpg": size}
    if size is None:
        sizes = {i["file_name"]: (i["width"], i["height"]) for i in json.loads(label)["images"]}
    make(tmp_path / "in", {name: label} | {n: encode(scene(n, *s)) for n, s in sizes.items()})
    result = check(beltwatch, "in")
    assert (result["images"], result["boxes"]) == (len(sizes), boxes)
    messages = [problem["message"] for problem in result["problems"]]
    assert any(repair in message for message in messages) if repair else not messages
    found = boxes_of(beltwatch, tmp_path, "in")
    assert len(found) == sum(boxes.values())
    assert last_box is None or found[-1][2] == last_box


def test_keeps_the_belt_corners_of_real_sets(beltwatch: Run, tmp_path: Path, shared: Path) -> None:
    beltwatch("dataset", "convert", shared / "data/belt-stones/images/val", "stones")
    assert sorted(p.name for p in (tmp_path / "stones/cameras").iterdir()) == ["a.toml", "b.toml"]
    beltwatch("dataset", "convert", shared / "data/other-mine", "mine", "--to", "voc")
    assert "[0.044, 1]" in (tmp_path / "mine/cameras/3.toml").read_text()
