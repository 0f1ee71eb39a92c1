"""`calibrate`, with the shipped model."""

from pathlib import Path

from conftest import Run

NORMAL = "sim:size=480x270,fps=10,seconds=8,objects=none"


def test_short_footage_writes_nothing(beltwatch: Run, tmp_path: Path) -> None:
    error = beltwatch("calibrate", NORMAL, "--out", "m.onnx", status=1).error
    assert "too short" in error
    assert "3.00 h" in error
    assert not list(tmp_path.iterdir())


def test_the_new_model_gives_the_alarms_that_were_promised(beltwatch: Run) -> None:
    done = beltwatch("calibrate", NORMAL, "--per-hour", 3000, "--out", "m.onnx", "--json")
    (line,) = done.lines
    assert line["false_alarms_per_hour"]["high"] <= 3000
    assert not line["less_sensitive"]
    thresholds = {name: one["threshold"] for name, one in line["classes"].items()}
    assert any(one["threshold"] < one["threshold_before"] for one in line["classes"].values())
    (info,) = beltwatch("model", "info", "m.onnx", "--json").lines
    assert info["class_thresholds"] == thresholds
    (check,) = beltwatch("eval", NORMAL, "--model", "m.onnx", "--json").lines
    assert check["false_alarms"] == sum(one["false_alarms"] for one in line["classes"].values())

    again = ["calibrate", NORMAL, "--model", "m.onnx", "--out", "./m.onnx"]
    assert "overwritten" in beltwatch(*again, status=1).error


def test_real_objects_are_not_calibrated_away(beltwatch: Run, tmp_path: Path) -> None:
    laden = "sim:size=640x360,fps=10,seconds=12,speed=3"
    done = beltwatch("calibrate", laden, "--per-hour", 1000, "--out", "m.onnx", status=1)
    assert "would miss real objects" in done.error
    assert not list(tmp_path.iterdir())
