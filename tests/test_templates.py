"""The template route, as a user runs it, on drawn belts whose truth is known."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pytest
from conftest import CHECKOUT, PROGRAM, Run, ffmpeg, iou
from numpy.typing import NDArray
from running_service import LOOPBACK, camera_table, wait_for
from serving import Belt, Plug, Serve

WIDTH, HEIGHT = 640, 384
CLASSES = ["stone", "wood"]
FORMAT_1 = CHECKOUT / "tests/data/format-1.templates"

Thing = tuple[str, list[float]]


def belt(seed: int, things: list[Thing], height: int = HEIGHT) -> NDArray[Any]:
    """Coal with smooth grey stones and grained brown planks on it, in BGR."""
    random = np.random.default_rng(seed)
    coal = cv2.resize(random.uniform(20, 80, (height // 8, WIDTH // 8)), (WIDTH, height))
    picture = np.dstack([coal] * 3)
    y, x = np.mgrid[:height, :WIDTH]
    for name, (x1, y1, x2, y2) in things:
        u, v = (2 * x - x1 - x2) / (x2 - x1), (2 * y - y1 - y2) / (y2 - y1)
        if name == "stone":
            inside, colour = u**2 + v**2 < 1, np.dstack([150 - 25 * v] * 3)
        else:
            inside = np.maximum(abs(u), abs(v)) < 1
            colour = np.dstack([(1 + 0.2 * np.sin(y)) * level for level in (80, 120, 160)])
        picture[inside] = colour[inside]
    return np.asarray(picture + random.normal(0, 2, (height, WIDTH, 1))).astype(np.uint8)


def write_dataset(folder: Path, size: int) -> Path:
    """Each picture has a stone on one side and a plank on the other, about `size` pixels across."""
    random = np.random.default_rng(0)
    for index in range(8):
        split = "val" if index >= 6 else "train"
        things: list[Thing] = []
        for side, name in enumerate(CLASSES if index % 2 else CLASSES[::-1]):
            w, h = size * random.uniform(0.9, 1.2, 2)
            x, y = side * WIDTH / 2 + random.uniform(8, 312 - w), random.uniform(8, HEIGHT - 8 - h)
            things.append((name, [x, y, x + w, y + h]))
        for kind in ("images", "labels"):
            (folder / kind / split).mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(folder / f"images/{split}/{index}.png"), belt(index, things))
        rows = [
            f"{CLASSES.index(name)} {(x1 + x2) / 2 / WIDTH} {(y1 + y2) / 2 / HEIGHT} "
            f"{(x2 - x1) / WIDTH} {(y2 - y1) / HEIGHT}\n"
            for name, (x1, y1, x2, y2) in things
        ]
        (folder / f"labels/{split}/{index}.txt").write_text("".join(rows))
    (folder / "data.yaml").write_text(f"train: images/train\nval: images/val\nnames: {CLASSES}\n")
    return folder


@pytest.fixture(scope="module")
def data(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write_dataset(tmp_path_factory.mktemp("drawn"), 70)


@pytest.fixture(scope="module")
def model(data: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    out = tmp_path_factory.mktemp("model") / "site.templates"
    command = [PROGRAM, "train", "templates", data, "--out", out, "--count", "6", "--threads", "1"]
    subprocess.run(command, capture_output=True, check=True)
    return out


def assert_finds(beltwatch: Run, model: Path, picture: Path, things: list[Thing]) -> None:
    (line,) = beltwatch("detect", picture, "--model", model, "--json").lines
    found = sorted(line["objects"], key=lambda one: one["class"])
    assert [one["class"] for one in found] == [name for name, _ in things]
    assert all(iou(one["box"], box) > 0.6 for one, (_, box) in zip(found, things, strict=True))


def test_a_new_model_and_one_of_format_1_find_unseen_objects(
    beltwatch: Run, model: Path, tmp_path: Path
) -> None:
    things: list[Thing] = [("stone", [100, 200, 175, 270]), ("wood", [400, 60, 470, 138])]
    cv2.imwrite(str(tmp_path / "new.png"), belt(99, things))
    for one in (model, FORMAT_1):
        assert_finds(beltwatch, one, tmp_path / "new.png", things)


def test_eval_and_info_take_it(beltwatch: Run, model: Path, data: Path) -> None:
    assert beltwatch("eval", data, "--model", model, "--json").lines[0]["ap50"] > 0.9
    (facts,) = beltwatch("model", "info", model, "--json").lines
    assert (facts["kind"], facts["classes"], facts["templates"]) == ("templates", CLASSES, 6)
    assert 0 < facts["min_share"] < 70 * 70 / (WIDTH * HEIGHT)


def test_a_seed_gives_one_model_on_any_threads(
    beltwatch: Run, model: Path, data: Path, tmp_path: Path
) -> None:
    beltwatch("train", "templates", data, "--out", "again", "--count", 6, "--threads", 3)
    assert (tmp_path / "again").read_bytes() == model.read_bytes()


def write_moving_belt(folder: Path) -> Path:
    """A plank rides past a wall, on which there is something just like a stone."""
    strip = belt(5, [("wood", [380, 330, 450, 405])], height=HEIGHT + 320)
    wall = belt(6, [("stone", [40, 150, 115, 220])])[:, :160]
    for frame in range(10):
        top = 300 - 24 * frame
        picture = np.hstack([wall, strip[top : top + HEIGHT, 160:]])
        cv2.imwrite(str(folder / f"{frame}.png"), picture)
    ffmpeg("-i", folder / "%d.png", "-crf", 12, folder / "moving.mp4")
    return folder / "moving.mp4"


def test_the_difference_drops_scenery_but_not_what_lies_on_a_stopped_belt(
    beltwatch: Run, model: Path, tmp_path: Path
) -> None:
    write_moving_belt(tmp_path)
    ffmpeg("-loop", 1, "-i", tmp_path / "0.png", "-frames:v", 4, tmp_path / "stopped.mp4")

    def classes(video: str) -> list[list[str]]:
        lines = beltwatch("detect", video, "--model", model, "--json").lines
        return [sorted(one["class"] for one in line["objects"]) for line in lines]

    assert classes("moving.mp4") == [CLASSES] + 9 * [["wood"]]
    assert classes("stopped.mp4") == 4 * [CLASSES]
    events = beltwatch("watch", "moving.mp4", "--model", model, "--json").lines
    assert [event["class"] for event in events] == ["wood"]


def test_serve_takes_it(serve: Serve, plug: Plug, model: Path, tmp_path: Path) -> None:
    camera = plug(Belt(write_moving_belt(tmp_path), [], "").running)
    service = serve(camera_table("tail", camera.url), head=f"model = '{model}'\n{LOOPBACK}")
    wait_for(lambda: "wood" in [event["class"] for event in service.events()])


def test_a_template_cut_by_hand_and_a_size_in_mm_are_added_to_a_model(
    beltwatch: Run, model: Path, data: Path, tmp_path: Path
) -> None:
    picture = belt(7, [("stone", [100, 200, 175, 270])])
    cv2.imwrite(str(tmp_path / "new.png"), picture)
    cv2.imwrite(str(tmp_path / "cut.png"), picture[195:275, 95:180])
    settings = ["--template", "cut.png", "--count", 2, "--min-size-mm", 300]
    beltwatch("train", "templates", data, "--from", model, "--out", "more", *settings)
    (facts,) = beltwatch("model", "info", "more", "--json").lines
    assert (facts["templates"], facts["cut_by_hand"]) == (3, 1)
    for width_mm, count in ((4000, 1), (1500, 0)):  # The stone is 450 mm across, or 170.
        (tmp_path / "camera.toml").write_text(f"belt_width_mm = {width_mm}")
        run = beltwatch("detect", "new.png", "--model", "more", "--camera", "camera.toml", "--json")
        assert len(run.lines[0]["objects"]) == count


def test_the_paper_preset_has_its_settings_and_finds_only_large_objects(
    beltwatch: Run, tmp_path: Path
) -> None:
    large = write_dataset(tmp_path / "large", 210)
    beltwatch("train", "templates", large, "--preset", "paper", "--out", "paper")
    (facts,) = beltwatch("model", "info", "paper", "--json").lines
    settings = {
        "enhance": "adaptive-msr",
        "levels": [6],
        "difference": "plain",
        "min_share": 1 / 8,
        "fits_boxes": False,
        "features": ["paper"],
        "mlp": [2, 16, 3],
    }
    assert {key: facts[key] for key in settings} == settings
    assert facts["provenance"]["wolves"] == "improved, 200 for 140 iterations"
    things: list[Thing] = [("stone", [50, 80, 270, 295]), ("wood", [370, 60, 590, 280])]
    cv2.imwrite(str(tmp_path / "large.png"), belt(99, things))
    assert_finds(beltwatch, tmp_path / "paper", tmp_path / "large.png", things)
    cv2.imwrite(str(tmp_path / "small.png"), belt(99, [("stone", [100, 200, 175, 270])]))
    assert_finds(beltwatch, tmp_path / "paper", tmp_path / "small.png", [])


def test_refusals_name_their_cause(beltwatch: Run, model: Path, data: Path, tmp_path: Path) -> None:
    def refusal(*more: object, dataset: Path = data, out: object = "out") -> str:
        return beltwatch("train", "templates", dataset, "--out", out, *more, status=1).error

    cv2.imwrite(str(tmp_path / "flat.png"), np.full((60, 60, 3), 90, np.uint8))
    cv2.imwrite(str(tmp_path / "tall.png"), belt(1, [], height=400))
    assert "flat.png: the template is flat" in refusal("--template", "flat.png")
    assert "tall.png: the template, 640x400, is larger" in refusal("--template", "tall.png")
    assert "no labelled object is large enough" in refusal("--preset", "paper")
    assert "not a template model" in refusal("--from", CHECKOUT / "models/detector.onnx")
    assert "flat.png: exists" in refusal(out="flat.png")
    assert model.name in refusal("--from", model, out=model)
    more = Path(shutil.copytree(data, tmp_path / "more"))
    (more / "data.yaml").write_text((data / "data.yaml").read_text().replace("]", ", iron]"))
    assert 'class "iron" has no samples' in refusal(dataset=more)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_real_materials_are_classified(beltwatch: Run, shared: Path) -> None:
    run = beltwatch("train", "templates", shared / "data/belt-materials", "--out", "m", "--json")
    assert run.lines[0]["classification"]["objects"] == 177
    assert run.lines[0]["classification"]["accuracy"] >= 0.8
