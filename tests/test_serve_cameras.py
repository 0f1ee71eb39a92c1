"""Cameras that fail in the ways that real ones do, and the service's account of it."""

import base64
import hashlib
import signal
import time
from dataclasses import replace
from pathlib import Path

import pytest
from running_service import camera_table, wait_for
from serving import FPS, Belt, Plug, Serve, Spawn, free_port, listening

PASSWORD = "p@ss:/w#rd%20 密"


def test_a_real_server_with_a_login(serve: Serve, spawn: Spawn, belt: Belt, tmp_path: Path) -> None:
    port = free_port()
    password = PASSWORD.replace(":", "")  # mediamtx takes none with a colon.
    digest = base64.b64encode(hashlib.sha256(password.encode()).digest()).decode()
    off = "".join(f"{name}: false\n" for name in ("rtmp", "hls", "webrtc", "srt"))
    (tmp_path / "mediamtx.yml").write_text(
        f"{off}rtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\npaths: {{belt: {{}}}}\n"
        "authInternalUsers:\n"
        "- {user: any, permissions: [{action: publish}]}\n"
        f"- {{user: admin, pass: 'sha256:{digest}', permissions: [{{action: read}}]}}\n"
    )
    url = f"rtsp://127.0.0.1:{port}/belt"
    login = f"user = 'admin'\npassword = '{password}'\n"
    service = serve(camera_table("tail", url, belt.keys + login))
    wait_for(lambda: "refused" in service.camera("tail")["problem"])

    spawn("mediamtx")
    wait_for(lambda: listening(port))
    loop = ["-re", "-stream_loop", -1, "-i", belt.video, "-c", "copy"]
    publisher = spawn("ffmpeg", *loop, "-f", "rtsp", "-rtsp_transport", "tcp", url)
    service.wait_until("tail", state="watching")
    event = wait_for(lambda: [event for event in service.events() if event["clip"]])[0]
    publisher.kill()
    service.wait_until("tail", state="blind")

    paths = ("status", "cameras/tail/settings", "audit", f"events/{event['id']}", "/metrics")
    said = b"".join(service.request("GET", path).body for path in paths) + service.log.encode()
    assert service.stop() == 0
    kept = b"".join(path.read_bytes() for path in tmp_path.glob("store/**/*") if path.is_file())
    assert b"admin" in said
    assert b"admin" in kept
    assert b"w#rd" not in said + kept
    assert b"w%23rd" not in said + kept


def test_lost_cameras_are_blind_and_come_back(serve: Serve, plug: Plug, belt: Belt) -> None:
    cameras = {name: plug(belt.running) for name in ("steady", "stalled", "cut", "absent")}
    cameras["absent"].unplug()
    service = serve(*(camera_table(name, c.url, belt.keys) for name, c in cameras.items()))
    for name in ("steady", "stalled", "cut"):
        service.wait_until(name, state="watching", belt="running")
    cameras["stalled"].stalled = True
    cameras["cut"].unplug()

    for name in ("stalled", "cut", "absent"):
        blind = service.wait_until(name, state="blind", faults=["lost"])
        assert (service.plc_read(name, "state"), service.plc_read(name, "healthy")) == (2, 0)
        assert service.request("GET", f"cameras/{name}/picture").status == 409
        assert service.camera(name)["frames_analysed"] == blind["frames_analysed"]
    assert not service.get("status")["healthy"]
    wait_for(lambda: "nothing came" in service.camera("stalled")["problem"])

    for camera in cameras.values():
        camera.plug()
    for name in cameras:
        service.wait_until(name, state="watching")
    assert (cameras["steady"].connections, service.camera("cut")["reconnects"]) == (1, 1)
    steady, cut = (service.get(f"cameras/{name}/coverage") for name in ("steady", "cut"))
    assert cut["gaps_s"]["lost"] > 3
    assert steady["inspected_s"] > cut["inspected_s"] + 2
    spans = cut["spans"]
    assert spans[0]["reason"] == "service-off"
    assert [span["end"] for span in spans[:-1]] == [span["start"] for span in spans[1:]]
    assert all((span["state"] == "gap") == bool(span["reason"]) for span in spans)


def test_a_rejected_login_is_not_tried_again(serve: Serve, plug: Plug, belt: Belt) -> None:
    camera = plug(belt.running, login=f"admin:{PASSWORD}")
    service = serve(camera_table("tail", camera.url.replace("//", "//admin:hunter2@")))
    rejected = service.wait_until("tail", faults=["login-rejected", "lost"])
    assert "rejected the login" in rejected["problem"]
    time.sleep(2.5)
    assert camera.wrong_logins == 1
    assert "hunter2" not in str(service.get("status")) + str(service.get("audit")) + service.log

    settings = {"source": camera.url, "user": "admin", "password": PASSWORD}
    service.call("PUT", "cameras/tail/settings", settings)
    service.wait_until("tail", state="watching")


def test_bad_pictures_are_faults_and_a_stopped_belt_is_none(
    serve: Serve, plug: Plug, belt: Belt
) -> None:
    belt = replace(belt, fps=5)  # Eight cameras, at half speed.
    spoilt = {
        "dark": belt.filtered("lutyuv=y=16+(val-16)/30"),
        "covered": belt.filtered("lutyuv=y=90:u=128:v=128,noise=c0s=2:c0f=t"),
        "blurred": belt.filtered("gblur=sigma=8"),
        "moved": belt.filtered("scroll=hpos=0.06:vpos=0.05"),
        "wrong-shape": belt.filtered("scale=480:360"),
    }
    smaller = belt.filtered("scale=480:270")
    cameras = {name: plug(belt.running) for name in ("moved", "wrong-shape", "smaller")}
    cameras |= {name: plug(spoilt[name]) for name in ("dark", "covered", "blurred")}
    cameras |= {"frozen": plug(belt.still()), "stopped": plug(belt.stopped)}
    service = serve(*(camera_table(name, c.url, belt.keys) for name, c in cameras.items()))

    def check(fault: str, state: str) -> None:
        wait_for(lambda: fault in service.camera(fault)["faults"])
        assert service.camera(fault)["state"] == state
        assert service.plc_read(fault, "healthy") == 0
        wait_for(lambda: fault in service.get(f"cameras/{fault}/coverage")["gaps_s"])

    def faults(name: str) -> set[str]:
        return set(service.camera(name)["faults"]) - {"too-few-frames"}

    for fault, state in {"dark": "blind", "covered": "blind", "blurred": "watching"}.items():
        check(fault, state)
        cameras[fault].unplug()
    views = service.site.parent / "store/views"
    wait_for(lambda: sum(path.stat().st_size > 1000 for path in views.glob("*.view")) >= 3)
    cameras["moved"].footage = spoilt["moved"]
    cameras["wrong-shape"].footage = spoilt["wrong-shape"]
    cameras["smaller"].footage = smaller
    for fault, state in {"wrong-shape": "watching", "moved": "watching", "frozen": "blind"}.items():
        check(fault, state)
    assert service.camera("smaller")["picture_size"] == [480, 270]
    assert (faults("smaller"), faults("stopped")) == (set(), set())
    assert service.get("cameras/stopped/coverage")["belt_stopped_s"] > 5

    # A restart does not make a wrong view right, but an engineer can.
    assert service.stop() == 0
    service = serve(camera_table("wrong-shape", cameras["wrong-shape"].url, belt.keys))
    check("wrong-shape", "watching")
    service.call("POST", "cameras/wrong-shape/accept-view")
    wait_for(lambda: not faults("wrong-shape"))


@pytest.mark.parametrize("suffix", [".h264", ".hevc"])
def test_frames_after_packet_loss_are_dropped(
    serve: Serve, plug: Plug, belt: Belt, suffix: str
) -> None:
    camera = plug(belt.filtered(suffix=suffix))
    service = serve(camera_table("tail", camera.url, belt.keys))
    service.wait_until("tail", state="watching", belt="running")
    camera.packets_to_lose = 3
    wait_for(lambda: service.camera("tail")["frames_dropped"] >= 3, 20)
    analysed = service.camera("tail")["frames_analysed"]
    wait_for(lambda: service.camera("tail")["frames_analysed"] > analysed + 3)
    assert camera.connections == 1


def test_lag_does_not_outlast_a_pause(serve: Serve, plug: Plug, belt: Belt) -> None:
    camera = plug(belt.running)
    service = serve(camera_table("tail", camera.url, belt.keys))
    service.wait_until("tail", state="watching")
    service.process.send_signal(signal.SIGSTOP)
    time.sleep(2)
    service.process.send_signal(signal.SIGCONT)

    def caught_up() -> bool:
        now = service.camera("tail")
        behind = len(camera.sent) - now["frames_analysed"] - now["frames_dropped"]
        return bool(now["state"] == "watching" and behind < FPS / 2)

    wait_for(caught_up)
    assert service.get("cameras/tail/coverage")["gaps_s"]["lost"] > 1


def test_a_file_and_the_simulator_keep_real_time(serve: Serve, belt: Belt, tmp_path: Path) -> None:
    (tmp_path / "belt.mp4").symlink_to(belt.video)
    start = time.monotonic()
    simulator = f"sim:size=320x180,fps={FPS},seconds=1"
    service = serve(camera_table("file", "belt.mp4"), camera_table("sim", simulator), cwd="/")
    for name in ("file", "sim"):
        wait_for(lambda name=name: service.camera(name)["frames_analysed"] > 2 * FPS)
        assert service.camera(name)["frames_analysed"] < (time.monotonic() - start) * FPS + 4
    assert service.camera("sim")["reconnects"] == 0
    wait_for(lambda: abs((service.camera("sim")["belt_speed_m_per_s"] or 0) - 2) < 0.3)
