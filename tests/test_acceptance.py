"""`eval` on footage, with scipy as the judge of its limits."""

import json
import statistics
from pathlib import Path
from typing import Any

import pytest
from conftest import Clip, Run
from scipy import stats

SMALL = "size=480x270,fps=10"


def verdicts(line: Any) -> list[str]:
    return sorted(finding["verdict"] for finding in line["footage"][0]["findings"])


def test_the_simulators_list_is_passed_in_full(beltwatch: Run, clip: Clip, tmp_path: Path) -> None:
    (tmp_path / "truth.jsonl").write_text("\n".join(map(json.dumps, clip.objects)))
    options = ["--passes", "truth.jsonl", "--camera", clip.camera, "--json"]
    (line,) = beltwatch("eval", clip.video, *options).lines
    assert verdicts(line) == ["hit"] * len(clip.objects)
    assert line["running_s"] == pytest.approx(6, abs=0.2)
    assert line["footage"][0]["speed_m_per_s"] == pytest.approx(2, rel=0.1)
    assert line["size_error"]["value"] < 0.2


def test_a_typed_list_shows_each_miss_and_false_alarm(
    beltwatch: Run, clip: Clip, tmp_path: Path
) -> None:
    # The last object is left out, and one that never came is put in.
    rows = [f"0:0{one['time_s']:.1f};{one['class'].upper()}" for one in clip.objects[:-1]]
    typed = "\r\n".join(["Belt 5;", "Time;Class", *rows, ";", "0:00;锚杆"])
    (tmp_path / "<b>.csv").write_text(typed, encoding="utf-8-sig")
    options = ["--passes", "<b>.csv", "--tolerance", 0.2, "--report", "r.html", "--json"]
    (line,) = beltwatch("eval", clip.video, *options).lines
    assert verdicts(line) == ["false_alarm", *["hit"] * len(rows), "miss"]
    assert line["size_error"]["value"] is None

    hours = line["running_s"] / 3600
    assert line["false_alarms_per_hour"] == pytest.approx(
        {
            "value": 1 / hours,
            "low": stats.chi2.ppf(0.05, 2) / 2 / hours,
            "high": stats.chi2.ppf(0.95, 4) / 2 / hours,
        },
        rel=1e-5,
    )
    limits = stats.binomtest(len(rows), len(rows) + 1).proportion_ci(0.9, "exact")
    assert (line["recall"]["low"], line["recall"]["high"]) == pytest.approx(limits, abs=1e-6)

    page = (tmp_path / "r.html").read_text()
    assert "0:00.0 missed iron" in page
    assert f"false alarm: {clip.objects[-1]['class']}" in page
    assert page.count("data:image/jpeg") == 3 + 1
    assert "<b>" not in page


def test_a_sweep_runs_the_same_objects_at_each_speed(beltwatch: Run) -> None:
    (line,) = beltwatch("eval", f"sim:{SMALL},seconds=9", "--speeds", "3,4.5", "--json").lines
    slow, fast = line["footage"]
    assert (slow["set_speed_m_per_s"], fast["set_speed_m_per_s"]) == (3, 4.5)
    assert slow["passes"] == fast["passes"] == line["passes"] / 2

    found = [one for run in (slow, fast) for one in run["findings"] if one["pass"] and one["event"]]
    delays = [one["event"]["confirmed_s"] - one["pass"]["time_s"] for one in found]
    limits = stats.quantile_test(delays).confidence_interval(0.9)
    assert len(delays) >= 6
    assert line["delay_s"] == pytest.approx(
        {"value": statistics.median(delays), "low": limits.low, "high": limits.high}, abs=2e-3
    )


def test_a_stop_is_not_running_time(beltwatch: Run) -> None:
    done = beltwatch("eval", f"sim:{SMALL},seconds=6,objects=none,stop=2+3")
    assert "seen to run for 3 s of 6 s" in done.out


def test_mistakes_of_use_get_one_line(beltwatch: Run, tmp_path: Path) -> None:
    beltwatch("simulate", "b.mp4", "--seconds", 0.2, "--size", "160x90")
    (tmp_path / "clock.csv").write_text("time,class\n14:03:22,stone\n")
    (tmp_path / "list.html").write_text("time,class\n")
    for arguments, status, cause in [
        (["b.mp4"], 2, "--passes"),
        (["b.mp4", "--no-objects", "--speeds", "1,2"], 2, "sim:"),
        (["b.mp4", "--passes", "absent.csv"], 1, "absent.csv"),
        (["b.mp4", "--passes", "clock.csv", "--report", "r.html"], 1, "clock.csv:2: 14:03:22.0"),
        (["b.mp4", "--passes", "list.html", "--report", "list.html"], 1, "overwritten"),
    ]:
        assert cause in beltwatch("eval", *arguments, status=status).error
    assert not (tmp_path / "r.html").exists()
    done = beltwatch("eval", "b.mp4", "--passes", "clock.csv", "--start", "14:03:22")
    assert "0:00.0 missed stone" in done.out
