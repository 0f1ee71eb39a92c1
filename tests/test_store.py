"""The store under `beltwatch serve`, and `beltwatch events`."""

import contextlib
import csv
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import pytest
from conftest import CHECKOUT, PROGRAM, Run
from running_service import camera_table, wait_for
from serving import FPS, Belt, Plug, Serve


@pytest.fixture
def store(tmp_path: Path) -> Path:
    """Four events. The first three are judged true, false and iron."""
    return Path(shutil.copytree(CHECKOUT / "tests/data/store-format-1", tmp_path / "store"))


@pytest.mark.usefixtures("store")
def test_events_are_listed_by_filter(beltwatch: Run) -> None:
    def ids(*options: object) -> list[int]:
        return [
            line["id"] for line in beltwatch("events", "list", "store", "--json", *options).lines
        ]

    assert ids() == [4, 3, 2, 1]
    assert ids("--limit", 1) == ids("--verdict", "none") == [4]
    assert ids("--action", "stop", "--camera", "tail-5", "--class", "stone") == [3]
    assert ids("--from", "2027-01-02T14:00:02+08:00", "--to", "2027-01-02T06:00:04Z") == [3, 2]
    assert ids("--min-size", 121) == []
    assert "stone on tail-5" in beltwatch("events", "list", "store").out
    assert "not a time" in beltwatch("events", "list", "store", "--to", "2/1/27", status=2).error
    assert "not a store" in beltwatch("events", "list", ".", status=1).error


def test_csv_opens_in_a_spreadsheet(beltwatch: Run, store: Path, tmp_path: Path) -> None:
    beltwatch("events", "csv", store, "all.csv")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    assert [row["verdict"] for row in rows.values()] == ["", "other-class", "false", "true"]
    assert [rows["3"][key] for key in ("right_class", "judged_by", "note")] == [
        "iron",
        "李",
        "'=1+1",
    ]
    assert ".csv" in beltwatch("events", "csv", store, store / "events.sqlite", status=2).error


def test_verdicts_export_as_a_dataset_while_the_service_runs(
    serve: Serve, plug: Plug, belt: Belt, beltwatch: Run, tmp_path: Path
) -> None:
    camera = plug(belt.filtered(suffix=".hevc"))
    service = serve("[store]\nclip_after_s = 1\n", camera_table("尾 5", camera.url, belt.keys))
    first, second = wait_for(lambda: len(events := service.events()) > 1 and events[:2])
    assert "verdict" in beltwatch("events", "dataset", "store", "judged", status=1).error
    boxes = [{"class": "锚杆", "box": first["box"]}]
    service.call("PUT", f"events/{first['id']}/verdict", {"verdict": "true", "boxes": boxes})
    service.call("PUT", f"events/{second['id']}/verdict", {"verdict": "false", "boxes": []})
    beltwatch("events", "dataset", "store", "judged")
    (checked,) = beltwatch("dataset", "check", "judged", "--json").lines
    assert (checked["images"], checked["backgrounds"], checked["boxes"]) == (2, 1, {"锚杆": 1})
    assert "belt_corners" in next((tmp_path / "judged/cameras").iterdir()).read_text()
    assert "already exists" in beltwatch("events", "dataset", "store", "judged", status=1).error

    # The camera's H.265 is kept, and a browser is given H.264.
    link = wait_for(lambda: service.get(f"events/{first['id']}")["clip"])
    counts = []
    for query, tag in (("?original=1", b"hvc1"), ("", b"avc1")):
        (tmp_path / "clip.mp4").write_bytes(clip := service.request("GET", link + query).body)
        assert tag in clip
        counts.append(
            sum(1 for _ in iter(cv2.VideoCapture(str(tmp_path / "clip.mp4")).grab, False))
        )
    assert counts[0] == counts[1] > FPS


def test_a_corrupt_store_is_kept_aside_and_alarms_go_on(
    serve: Serve, plug: Plug, belt: Belt, store: Path
) -> None:
    damaged = b"\xff" * 100 + (store / "events.sqlite").read_bytes()[100:]
    (store / "events.sqlite").write_bytes(damaged)
    service = serve(camera_table("tail", plug(belt.running).url, belt.keys))
    (aside,) = store.glob("damaged-*")
    assert (aside / "events.sqlite").read_bytes() == damaged
    assert len(list(aside.glob("evidence/*/*.jpg"))) == 4
    assert aside.name in service.get("status")["faults"]["store"]
    assert wait_for(lambda: service.plc_read("tail", "alarm_event")) > 5
    assert service.plc_read(None, "store_fault") == 1
    assert wait_for(service.events)[0]["picture"]
    aside.rename(store.parent / "for-repair")
    wait_for(lambda: not service.plc_read(None, "store_fault"))


@dataclass
class SmallDisk:
    program: Path  # Runs the command where it sees the disk as tmp_path/store.
    ballast: Path

    def fill(self) -> None:
        with contextlib.suppress(OSError), self.ballast.open("ab", buffering=0) as file:
            while file.write(bytes(4096)):
                pass


@pytest.fixture
def disk(tmp_path: Path) -> Iterator[SmallDisk]:
    """A file system of 16 MB, in a mount namespace that only this test sees."""
    folder = tmp_path / "store"
    folder.mkdir()
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("util-linux is absent")
    hold = 'mount -t tmpfs -o size=16m tmpfs "$0" && echo mounted && cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", hold, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout
        if not holder.stdout.readline():
            pytest.skip("this user may not make a mount namespace")
        enter = f"nsenter --target {holder.pid} --user --mount --preserve-credentials"
        program = tmp_path / "beside-the-disk"
        program.write_text(f'#!/bin/sh\nexec {enter} {shlex.quote(str(PROGRAM))} "$@"\n')
        program.chmod(0o755)
        yield SmallDisk(program, Path(f"/proc/{holder.pid}/root{folder}/ballast"))


def test_a_full_disk_is_a_fault_that_holds_up_no_alarm_and_clears(
    disk: SmallDisk, serve: Serve, plug: Plug, belt: Belt
) -> None:
    camera = plug(belt.running)
    camera.unplug()
    tables = ["[store]\nmin_free_gb = 0.002\n", camera_table("tail", camera.url, belt.keys)]
    assert serve(*tables, executable=disk.program).stop() == 0
    disk.fill()

    service = serve(executable=disk.program)
    disk.fill()
    wait_for(lambda: "the disk is full" in service.get("status")["faults"].get("store", ""))
    camera.plug()
    event = wait_for(lambda: service.plc_read("tail", "alarm_event"))
    assert [service.plc_read(None, bit) for bit in ("store_fault", "latch_fault")] == [1, 0]
    service.call("POST", f"alarms/{event}/acknowledge")
    camera.unplug()

    disk.ballast.unlink()
    wait_for(lambda: not service.plc_read(None, "store_fault"))
    assert wait_for(lambda: service.events() and service.events()[0]["picture"])
    assert service.events()[0]["id"] == event
    wait_for(lambda: service.get("audit?action=acknowledge")["entries"])
