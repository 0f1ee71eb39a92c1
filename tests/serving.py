"""Fixtures for the tests of `beltwatch serve`. Everything listens on loopback."""

import json
import os
import socket
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from conftest import CHECKOUT, PROGRAM, ffmpeg
from rtsp_camera import Footage, RtspCamera
from running_service import LOOPBACK, RunningService

FFMPEG = Path(os.environ.get("FFMPEG", CHECKOUT / ".pixi/envs/default/bin/ffmpeg"))
FPS = 10


def program(name: str) -> Path:
    """One that was installed with FFmpeg."""
    prefix = FFMPEG.parent.parent
    return next(path for folder in ("bin", "sbin") if (path := prefix / folder / name).exists())


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@dataclass
class Belt:
    """A small, slow simulated camera's video, with its truth and calibration."""

    video: Path
    objects: list[Any]
    keys: str
    fps: float = FPS  # At which it is played.

    def filtered(self, filters: str = "null", suffix: str = ".h264") -> Footage:
        coded = self.video.with_name("filtered").with_suffix(suffix)
        ffmpeg("-i", self.video, "-vf", filters, "-g", FPS, *Footage.coding(suffix), coded)
        return Footage.read(coded, self.fps)

    @cached_property
    def running(self) -> Footage:
        return self.filtered()

    def still(self, then: str = "null") -> Footage:
        """The first object in the middle of the view, for 10 s."""
        frame = round(self.objects[0]["time_s"] * FPS)
        hold = f"loop={10 * FPS - 1}:1,setpts=N/{FPS}/TB"
        return self.filtered(f"trim=start_frame={frame}:end_frame={frame + 1},{hold},{then}")

    @cached_property
    def stopped(self) -> Footage:
        return self.still("noise=c0s=5:c0f=t")


@pytest.fixture(scope="session")
def belt(tmp_path_factory: pytest.TempPathFactory) -> Belt:
    video = tmp_path_factory.mktemp("belt") / "belt.mp4"
    options = f"--seconds 6 --seed 2 --size 640x360 --fps {FPS} --json".split()
    done = subprocess.run([PROGRAM, "simulate", video, *options], capture_output=True, check=True)
    lines = video.with_suffix(".camera.toml").read_text().splitlines()
    keys = "\n".join(line for line in lines if line.startswith("belt_"))
    return Belt(video, [json.loads(line) for line in done.stdout.splitlines()], keys + "\n")


Serve = Callable[..., RunningService]


@pytest.fixture
def serve(tmp_path: Path) -> Iterator[Serve]:
    """Serves tmp_path/site.toml, made of `head` and `tables` if those are given.

    A service that is still running at the end must stop cleanly.
    """
    started: list[RunningService] = []

    def start(*tables: str, head: str = LOOPBACK, **popen: Any) -> RunningService:
        site = tmp_path / "site.toml"
        if tables or not site.exists():
            site.write_text(head + "".join(tables))
        started.append(RunningService(PROGRAM, site, **popen))
        return started[-1]

    yield start
    statuses = [service.stop() for service in started if service.process.returncode is None]
    assert not any(statuses), started[-1].log


Plug = Callable[..., RtspCamera]


@pytest.fixture
def plug() -> Iterator[Plug]:
    """Makes stand-in cameras."""
    cameras: list[RtspCamera] = []

    def add(footage: Footage, **options: Any) -> RtspCamera:
        cameras.append(RtspCamera(footage, **options))
        return cameras[-1]

    yield add
    for camera in cameras:
        camera.close()


Spawn = Callable[..., subprocess.Popen[bytes]]


@pytest.fixture
def spawn(tmp_path: Path) -> Iterator[Spawn]:
    """Starts programs that were installed with FFmpeg, and ends them afterwards."""
    processes: list[subprocess.Popen[bytes]] = []

    def start(name: str, *arguments: object) -> subprocess.Popen[bytes]:
        with (tmp_path / f"{name}.log").open("ab") as log:
            command = [program(name), *map(str, arguments)]
            streams: Any = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            processes.append(subprocess.Popen(command, cwd=tmp_path, **streams))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
