"""`watch` and `bench`, with the shipped model."""

import csv
import shutil
import signal
import statistics
import subprocess
from pathlib import Path

import cv2
import pytest
from conftest import PROGRAM, Clip, Run, ffmpeg


def classes(lines: list[dict[str, str]]) -> list[str]:
    return [line["class"] for line in sorted(lines, key=lambda line: line["id"])]


def test_each_object_is_one_event_with_its_size(beltwatch: Run, clip: Clip, tmp_path: Path) -> None:
    done = beltwatch("watch", clip.video, "--camera", clip.camera, "--json", "--annotate", "a.mp4")
    assert "150 frames analysed" in done.err
    assert classes(done.lines) == classes(clip.objects)
    for event, truth in zip(done.lines, clip.objects, strict=True):
        assert event["first_frame"] < event["confirmed_frame"] <= event["first_frame"] + 12
        assert event["first_frame"] <= truth["time_s"] * 25 <= event["last_frame"]
        assert event["time_s"] == pytest.approx(event["best_frame"] / 25)
        assert event["size_mm"] == pytest.approx(truth["size_mm"], rel=0.3)
    assert cv2.VideoCapture(str(tmp_path / "a.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 150


@pytest.mark.parametrize("change", ["fps=5", "reverse,fps=15", "transpose=1,fps=10"])
def test_without_corners_whichever_way(
    beltwatch: Run, clip: Clip, tmp_path: Path, change: str
) -> None:
    ffmpeg("-i", clip.video, "-vf", change, "-preset", "ultrafast", tmp_path / "changed.mp4")
    events = beltwatch("watch", "changed.mp4", "--json").lines
    assert sorted(classes(events)) == sorted(classes(clip.objects))
    assert all(event["size_mm"] is None for event in events)


def test_the_simulator_is_a_source_and_a_camera_file_can_name_it(
    beltwatch: Run, tmp_path: Path
) -> None:
    assert " mm " in beltwatch("watch", "sim:seconds=3,fps=10").out
    (tmp_path / "c.toml").write_text('source = "sim:seconds=0.2"')
    assert "5 frames analysed" in beltwatch("watch", "--camera", "c.toml").err
    assert "SOURCE" in beltwatch("watch", status=2).error


def test_ctrl_c_reports_what_is_in_view_and_keeps_the_video(tmp_path: Path) -> None:
    command = [PROGRAM, "watch", "sim:seconds=600,fps=10", "--annotate", tmp_path / "a.mp4"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout
        assert process.stdout.readline().startswith(b"#1")
        process.send_signal(signal.SIGINT)
        assert b"frames analysed" in process.communicate(timeout=60)[1]
    assert process.returncode == 0
    assert cv2.VideoCapture(str(tmp_path / "a.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 5


@pytest.mark.parametrize("with_corners", [True, False])
def test_real_single_stone_passes(
    beltwatch: Run, shared: Path, tmp_path: Path, with_corners: bool
) -> None:
    stones = shared / "data/belt-stones"
    camera = ["--camera", stones / "cameras/a.toml"] if with_corners else []
    counts = []
    for row in csv.DictReader((stones / "single-stone-passes.csv").read_text().splitlines()):
        if row["split"] == "val":
            folder = tmp_path / row["recording"]
            folder.mkdir()
            for frame in (stones / "images/val").glob(f"{row['recording']}_*"):
                shutil.copyfile(frame, folder / frame.name)
            counts.append(len(beltwatch("watch", folder, "--fps", 15, "--json", *camera).lines))
    assert len(counts) == 10
    assert 0 not in counts
    assert counts.count(1) >= 9, counts


def test_bad_input_gets_one_line(beltwatch: Run, clip: Clip, tmp_path: Path) -> None:
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mp4").write_text("not a video\n" * 100)
    (tmp_path / "cut.mp4").write_bytes(clip.video.read_bytes()[:30_000])
    (tmp_path / "typo.toml").write_text("belt_widht_mm = 1200")
    (tmp_path / "crossed.toml").write_text("belt_corners = [[0, 1], [1, 1], [0, 0], [1, 0]]")
    model = (PROGRAM.parent.parent / "share/beltwatch/detector.onnx").read_bytes()
    (tmp_path / "damaged.onnx").write_bytes(model[:99_000] + bytes(50) + model[99_050:])
    for arguments, cause in [
        (["absent.mp4"], "absent.mp4: no such file"),
        (["empty.mp4"], "empty"),
        (["text.mp4"], "text.mp4"),
        (["cut.mp4"], "truncated"),
        ([clip.video, "--camera", "typo.toml"], 'typo.toml:1: unknown setting "belt_widht_mm"'),
        ([clip.video, "--camera", "crossed.toml"], "crossed"),
        ([clip.video, "--model", "damaged.onnx"], "damaged.onnx: damaged"),
    ]:
        assert cause in beltwatch("watch", *arguments, "--json", status=1).error
    assert "--fps" in beltwatch("watch", clip.video, "--fps", "nan", status=2).error


def test_the_input_is_never_overwritten(beltwatch: Run, clip: Clip, tmp_path: Path) -> None:
    shutil.copyfile(clip.video, tmp_path / "in.mp4")
    assert "overwritten" in beltwatch("watch", "in.mp4", "--annotate", "./in.mp4", status=1).error
    assert (tmp_path / "in.mp4").read_bytes() == clip.video.read_bytes()


def test_bench_reports_consistent_figures(beltwatch: Run, clip: Clip) -> None:
    (line,) = beltwatch("bench", clip.video, "--seconds", 0.5, "--json").lines
    assert (line["width"], line["height"]) == (960, 540)
    assert 0 < line["decode_ms_per_frame"] < line["core_ms_per_frame"]


@pytest.mark.slow
def test_many_simulated_belts(beltwatch: Run) -> None:
    """Without nuisances, at 5 to 30 frames a second."""
    objects = once = extra = 0
    size_errors = []
    for seed in range(20):
        speed, fps = (1 + seed % 4) * (-1) ** seed, (25, 15, 30, 10, 5)[seed % 5]
        options = ["--seed", 50 + seed, "--speed", speed, "--fps", fps, "--stop", "2,1.5"]
        seconds = 2 + 18 / abs(speed)
        truth = beltwatch("simulate", "b.mp4", *options, "--seconds", seconds, "--json").lines
        events = beltwatch("watch", "b.mp4", "--camera", "b.camera.toml", "--json").lines
        for one in truth:
            frame = one["time_s"] * fps
            own = [
                event
                for event in events
                if event["class"] == one["class"]
                and event["first_frame"] - 1 <= frame <= event["last_frame"] + 1
            ]
            if own:
                once += 1
                events.remove(own[0])
                size_errors.append(abs(own[0]["size_mm"] / one["size_mm"] - 1))
        objects += len(truth)
        extra += len(events)
    size_error = statistics.median(size_errors)
    print(f"{once} of {objects} found, {extra} extra events, median size error {size_error:.1%}")
    assert once >= 0.95 * objects
    assert extra <= 0.03 * objects
    assert size_error < 0.15
