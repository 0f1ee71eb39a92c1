"""`beltwatch simulate`, with OpenCV as the judge of what it writes."""

import tomllib
from pathlib import Path

import cv2
import pytest
from conftest import Run

SMALL = ("--size", "320x180")
CLASSES = ["stone", "iron", "wood"]


def read_frames(path: Path) -> list[cv2.typing.MatLike]:
    video = cv2.VideoCapture(str(path))
    frames = []
    while (frame := video.read()[1]) is not None:
        frames.append(frame)
    return frames


def test_video_comes_with_its_truth_and_camera_file(beltwatch: Run, tmp_path: Path) -> None:
    objects = beltwatch("simulate", "皮带.mp4", *SMALL, "--json").lines

    assert [each["id"] for each in objects] == list(range(1, len(objects) + 1))
    assert {each["class"] for each in objects} == set(CLASSES)
    times = [each["time_s"] for each in objects]
    assert times == sorted(times)
    assert all(0 < time < 10 for time in times)
    assert all(250 <= each["size_mm"] <= 1500 for each in objects)

    frames = read_frames(tmp_path / "皮带.mp4")
    assert len(frames) == 250
    assert frames[0].shape == (180, 320, 3)
    camera = tomllib.loads((tmp_path / "皮带.camera.toml").read_text())
    assert len(camera["belt_corners"]) == 4
    assert camera["belt_width_mm"] == 1200
    assert 1500 < camera["belt_length_mm"] < 4000


def test_the_seed_decides_the_video(beltwatch: Run, tmp_path: Path) -> None:
    for name, seed in (("a", 5), ("b", 5), ("c", 6)):
        beltwatch("simulate", f"{name}.mp4", *SMALL, "--seconds", 0.4, "--seed", seed)
    a, b, c = ((tmp_path / f"{name}.mp4").read_bytes() for name in "abc")
    assert a == b != c


def test_a_reversed_belt_stops_when_told(beltwatch: Run, tmp_path: Path) -> None:
    timing = ("--fps", 5, "--seconds", 3, "--speed", -2)
    beltwatch("simulate", "--stop", "1,1", "belt.mkv", *SMALL, *timing)
    frames = read_frames(tmp_path / "belt.mkv")
    assert len(frames) == 15
    assert cv2.norm(frames[6], frames[9]) < 0.3 * cv2.norm(frames[11], frames[14])


def test_dataset_labels_agree_with_the_printed_truth(beltwatch: Run, tmp_path: Path) -> None:
    objects = beltwatch("simulate", "set", "--pictures", 45, *SMALL, "--json").lines

    train, val = (sorted((tmp_path / "set/images" / name).iterdir()) for name in ("train", "val"))
    assert len(train) + len(val) == 45
    assert 0 < len(val) < 10
    scenes = [{path.stem.rpartition("_")[0] for path in split} for split in (train, val)]
    assert scenes[0].isdisjoint(scenes[1])
    assert cv2.imread(str(val[0])).shape == (180, 320, 3)

    rows = {
        path.stem: path.read_text().splitlines() for path in tmp_path.glob("set/labels/*/*.txt")
    }
    assert len({each["id"] for each in objects}) == len(objects) > 45
    for each in objects:
        assert (tmp_path / each["picture"]).is_file()
        class_id, x, y, w, h = map(float, rows[Path(each["picture"]).stem].pop(0).split())
        assert CLASSES[int(class_id)] == each["class"]
        box = [(x - w / 2) * 320, (y - h / 2) * 180, (x + w / 2) * 320, (y + h / 2) * 180]
        assert box == pytest.approx(each["box"], abs=0.05)
    assert not any(rows.values())


def test_dataset_leaves_a_used_folder_alone(beltwatch: Run, tmp_path: Path) -> None:
    (tmp_path / "set.v2").mkdir()
    (tmp_path / "set.v2/mine.txt").write_text("mine")
    assert "set.v2" in beltwatch("simulate", "set.v2", "--dataset", status=1).error
    assert [path.name for path in (tmp_path / "set.v2").iterdir()] == ["mine.txt"]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("belt.mp4 --seconds 0", 2, "seconds is 0"),
        ("belt.mp4 --speed nan", 2, "speed is nan"),
        ("belt.mp4 --seed -1", 2, "--seed"),
        ("belt.mp4 --size 960", 2, "WIDTHxHEIGHT"),
        ("belt.mp4 --size 90000x540", 2, "from 64 to 4096"),
        ("belt.mp4 --stop 3", 2, "START,SECONDS"),
        ("belt.mp4 --stop 1,2 --stop 2,2", 2, "too close"),
        ("belt.mp4 --pictures 5", 2, "--pictures is for a dataset"),
        ("belt --stop 1,2", 2, "--stop is for a video"),
        ("belt.txt", 1, "belt.txt"),
    ],
)
def test_bad_requests_write_nothing(
    beltwatch: Run, tmp_path: Path, arguments: str, status: int, cause: str
) -> None:
    assert cause in beltwatch("simulate", *arguments.split(), status=status).error
    assert not list(tmp_path.iterdir())
