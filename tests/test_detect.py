"""`detect` and `eval`, with the shipped model, and pycocotools as the judge."""

import json
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import cv2
import pytest
from conftest import PROGRAM, Clip, Run, ffmpeg, iou
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval


def coco_scores(beltwatch: Run, data: Path, names: list[str]) -> tuple[float, float]:
    """AP50 and AP50-95 of what `detect` prints for a YOLO dataset's val pictures."""
    images, truths, results = [], [], []
    lines = beltwatch("detect", data / "images/val", "--min-score", 0.001, "--json").lines
    for number, line in enumerate(lines):
        height, width = cv2.imread(line["source"]).shape[:2]
        images.append({"id": number})
        labels = data / "labels/val" / f"{Path(line['source']).stem}.txt"
        for row in labels.read_text().splitlines():
            category, x, y, w, h = map(float, row.split())
            box = [(x - w / 2) * width, (y - h / 2) * height, w * width, h * height]
            truth = {"image_id": number, "category_id": int(category), "bbox": box}
            truths.append(truth | {"id": len(truths) + 1, "area": box[2] * box[3], "iscrowd": 0})
        for found in line["objects"]:
            if found["class"] in names:
                x1, y1, x2, y2 = found["box"]
                result = {"image_id": number, "category_id": names.index(found["class"])}
                results.append(
                    result | {"bbox": [x1, y1, x2 - x1, y2 - y1], "score": found["score"]}
                )
    coco = COCO()
    categories = [{"id": number} for number in range(len(names))]
    coco.dataset = {"info": {}, "images": images, "annotations": truths, "categories": categories}
    coco.createIndex()
    judge = COCOeval(coco, coco.loadRes(results), "bbox")
    judge.evaluate()
    judge.accumulate()
    judge.summarize()
    return judge.stats[1], judge.stats[0]


def test_eval_agrees_with_pycocotools_on_simulated_pictures(beltwatch: Run, stills: Path) -> None:
    (scores,) = beltwatch("eval", stills, "--json").lines
    expected = coco_scores(beltwatch, stills, ["stone", "iron", "wood"])
    assert (scores["ap50"], scores["ap50_95"]) == pytest.approx(expected, abs=0.001)


def test_the_shipped_model_knows_all_three_classes(beltwatch: Run, stills: Path) -> None:
    (scores,) = beltwatch("eval", stills, "--split", "all", "--belt-corners", "--json").lines
    assert scores["images"] == 40
    assert all(scores["classes"][name]["ap50"] > 0.8 for name in ("stone", "iron", "wood"))


def test_real_stones(beltwatch: Run, shared: Path) -> None:
    stones = shared / "data/belt-stones"
    (scores,) = beltwatch("eval", stones, "--json").lines
    assert beltwatch("model", "info", "--json").lines[0]["numbers"] == "int8"
    assert scores["classes"]["stone"]["ap50"] >= 0.95
    expected = coco_scores(beltwatch, stones, ["stone"])
    assert (scores["ap50"], scores["ap50_95"]) == pytest.approx(expected, abs=0.001)


def test_eval_matches_classes_by_name(beltwatch: Run, stills: Path, tmp_path: Path) -> None:
    beltwatch("dataset", "convert", stills, "coco", "--to", "coco")
    for path in (tmp_path / "coco").rglob("*.json"):
        labels = json.loads(path.read_text())
        labels["categories"].reverse()
        path.write_text(json.dumps(labels).replace('"stone"', '"Stone"'))
    (scores,) = beltwatch("eval", "coco", "--split", "all", "--json", "--report", "r.html").lines
    expected = beltwatch("eval", stills, "--split", "all", "--json").lines[0]["ap50"]
    assert scores["ap50"] == pytest.approx(expected, abs=0.002)
    assert "Confusion matrix" in (tmp_path / "r.html").read_text()


def test_boxes_are_in_the_sources_pixels(beltwatch: Run, clip: Clip, tmp_path: Path) -> None:
    time_s = clip.objects[0]["time_s"]
    ffmpeg("-ss", time_s, "-i", clip.video, "-frames:v", 1, tmp_path / "small.png")
    ffmpeg("-i", tmp_path / "small.png", "-vf", "scale=2881:1621", tmp_path / "大.jpg")
    small, large = beltwatch("detect", "small.png", "大.jpg", "--json").lines
    (masked,) = beltwatch("detect", "大.jpg", "--camera", clip.camera, "--json").lines
    assert (large["source"], large["frame"]) == ("大.jpg", 0)
    tripled = [3 * side for side in small["objects"][0]["box"]]
    for line in (large, masked):
        assert max(iou(found["box"], tripled) for found in line["objects"]) > 0.75


def test_a_batch_goes_on_past_bad_files(beltwatch: Run, stills: Path, tmp_path: Path) -> None:
    good = next((stills / "images/val").iterdir()).read_bytes()
    (tmp_path / "in").mkdir()
    for name in ("10.jpg", "2.JPG"):
        (tmp_path / "in" / name).write_bytes(good)
    (tmp_path / "in/3.jpg").write_bytes(good[: len(good) // 2])
    header = b"IHDR" + struct.pack(">IIBBBBB", 30_000, 30_000, 8, 2, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk)

    done = beltwatch("detect", "absent.jpg", "huge.png", "in", "--json", status=1)
    assert [line["source"] for line in done.lines] == ["in/2.JPG", "in/10.jpg"]
    absent, huge, cut = done.err.splitlines()
    assert "absent.jpg: no such file" in absent
    assert "huge.png" in huge
    assert "limit" in huge
    assert "3.jpg" in cut


def test_annotated_copies_never_replace_an_input_or_each_other(
    beltwatch: Run, stills: Path, clip: Clip, tmp_path: Path
) -> None:
    for folder in "ab":
        (tmp_path / folder).mkdir()
        shutil.copyfile(next((stills / "images/val").iterdir()), tmp_path / folder / "x.jpg")
    ffmpeg("-i", clip.video, "-frames:v", 3, "-c:v", "mjpeg", tmp_path / "v.avi")
    done = beltwatch("detect", "a", "b/x.jpg", "v.avi", "--annotate", "out", "--json")
    assert [line["frame"] for line in done.lines] == [0, 0, 0, 1, 2]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"x.jpg", "x-2.jpg", "v.mp4"}
    assert "overwritten" in beltwatch("detect", "a", "b/x.jpg", "--annotate", "b", status=1).error


def test_detecting_does_not_load_libtorch(stills: Path) -> None:
    command = [PROGRAM, "detect", stills / "images/val"]
    loaded = subprocess.run(command, env={"LD_DEBUG": "files"}, capture_output=True, check=True)
    assert b"libonnxruntime" in loaded.stderr
    assert b"libtorch" not in loaded.stderr


@pytest.mark.parametrize(
    "command",
    ["detect", "watch", "eval", "bench", "simulate", "train detector", "model info", "model import"]
    + [f"dataset {name}" for name in ("check", "convert", "split", "augment", "anchors")],
)
def test_every_command_has_an_example_and_refuses_unknown_options(
    beltwatch: Run, command: str
) -> None:
    assert f"Example:\n  beltwatch {command} " in beltwatch(*command.split(), "--help").out
    assert beltwatch(*command.split(), "--no-such-option", status=2).out == ""
