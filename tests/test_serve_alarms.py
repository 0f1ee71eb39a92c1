"""From an object on the belt to the PLC, the store and the clients."""

import signal
import time
from pathlib import Path

import cv2
import numpy as np
import pytest
from running_service import camera_table, wait_for
from serving import FPS, Belt, Plug, Serve


def test_each_object_is_one_event_and_the_first_stops_the_belt(
    serve: Serve, plug: Plug, belt: Belt, tmp_path: Path
) -> None:
    cameras = {name: plug(belt.running) for name in ("五部#1/尾", "shadow")}
    name = next(iter(cameras))
    shadow = 'default_action = "log"\nrules.stone = { action = "stop", min_size_mm = 5000 }'
    service = serve(
        camera_table(name, cameras[name].url, belt.keys),
        camera_table("shadow", cameras["shadow"].url, belt.keys + shadow),
    )
    told = next(data for kind, data in service.stream() if kind == "event")
    assert service.get(f"events/{told['id']}")["picture"]
    for camera in cameras.values():
        wait_for(lambda camera=camera: len(camera.sent) >= 6 * FPS)
        camera.unplug()
    service.wait_until(name, state="blind")

    events = [event for event in service.events() if event["camera"] == name]
    assert [event["class"] for event in events] == [truth["class"] for truth in belt.objects]
    for event, truth in zip(events, belt.objects, strict=True):
        assert event["size_mm"] == pytest.approx(truth["size_mm"], rel=0.35)
    assert [event["action"] for event in service.events("camera=shadow")] == ["log"] * len(events)
    assert len({event["id"] for event in service.events("limit=2")}) == 2 * len(events)

    (alarm,) = service.get("alarms")
    assert (alarm["event"], alarm["action"]) == (events[0]["id"], "stop")
    assert alarm["followers"] == service.plc_read(name, "alarm_followers") == len(events) - 1
    assert alarm["travelled_m"] == pytest.approx(2 * (6 - alarm["frame"] / FPS), abs=1.5)
    assert not alarm["travel_complete"]
    assert (service.plc_read(name, "stop"), service.plc_read("shadow", "stop")) == (1, 0)

    picture = service.request("GET", events[0]["picture"]).body
    assert cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR).shape == (360, 640, 3)
    link = wait_for(lambda: service.get(f"events/{alarm['event']}")["clip"])
    (tmp_path / "clip.mp4").write_bytes(whole := service.request("GET", link).body)
    clip = cv2.VideoCapture(str(tmp_path / "clip.mp4"))
    assert sum(1 for _ in iter(clip.grab, False)) > 3 * FPS
    part = service.request("GET", link, Range="bytes=10-19")
    assert (part.status, part.body) == (206, whole[10:20])

    # Judging, acknowledging and resetting are three things.
    service.call("PUT", f"events/{alarm['event']}/verdict", {"verdict": "false"})
    assert not service.get("alarms")[0]["acknowledged"]
    service.call("POST", f"alarms/{alarm['event']}/acknowledge")
    assert (service.plc_read(name, "acknowledged"), service.plc_read(name, "stop")) == (1, 1)
    assert service.request("POST", f"alarms/{events[1]['id']}/reset").status == 409
    service.plc_write(name, "reset", alarm["event"])
    wait_for(lambda: not service.plc_read(name, "stop"))
    trail = service.get(f"audit?event={alarm['event']}")["entries"]
    assert [(entry["action"], entry["by"]) for entry in trail] == [
        ("reset", "PLC at 127.0.0.1"),
        ("acknowledge", "local"),
        ("verdict", "local"),
    ]


def test_an_object_on_a_stopped_belt_is_one_event_through_a_reconnect(
    serve: Serve, plug: Plug, belt: Belt
) -> None:
    camera = plug(belt.stopped)
    service = serve(camera_table("tail", camera.url, belt.keys))
    service.wait_until("tail", stop=True, belt="stopped")
    wait_for(lambda: len(camera.sent) > FPS)
    before = service.camera("tail")["events"]
    camera.unplug()
    service.wait_until("tail", state="blind")
    camera.plug()
    analysed = service.wait_until("tail", state="watching")["frames_analysed"]
    wait_for(lambda: service.camera("tail")["frames_analysed"] > analysed + FPS)
    assert service.camera("tail")["events"] == before


def test_a_stop_outlives_the_process_and_the_camera_s_name(
    serve: Serve, plug: Plug, belt: Belt
) -> None:
    camera = plug(belt.stopped)
    service = serve(camera_table("tail", camera.url, belt.keys))
    event = wait_for(lambda: service.plc_read("tail", "alarm_event"))
    assert service.request("DELETE", "cameras/tail").status == 409
    service.stop(signal.SIGKILL)

    camera.unplug()
    service = serve(camera_table("renamed", camera.url, belt.keys))
    assert (service.plc_read("renamed", "stop"), service.plc_read("renamed", "alarm_event")) == (
        1,
        event,
    )
    assert service.get(f"events/{event}")["action"] == "stop"
    service.call("POST", f"alarms/{event}/reset")
    service.stop(signal.SIGKILL)

    service = serve()
    assert service.plc_read("renamed", "stop") == 0
    camera.plug()
    assert wait_for(lambda: service.plc_read("renamed", "alarm_event")) > event


def test_a_shelf_is_visible_has_a_name_and_expires(serve: Serve, plug: Plug, belt: Belt) -> None:
    camera = plug(belt.running)
    camera.unplug()
    service = serve(camera_table("tail", camera.url, belt.keys))
    shelf = {"by": "王工", "reason": "splicing", "seconds": 600}
    for bad in ({"by": None}, {"reason": " "}, {"seconds": None}, {"seconds": 1e6}, {"class": "x"}):
        assert service.request("POST", "cameras/tail/shelves", shelf | bad).status == 400
    assert service.call("POST", "cameras/tail/shelves", shelf)["shelves"][0]["by"] == "王工"
    assert service.plc_read("tail", "shelved") == 1
    camera.plug()
    assert wait_for(service.events)[0]["action"] == "log"
    assert service.get("alarms") == []

    service.call("POST", "cameras/tail/shelves", shelf | {"seconds": 1})
    service.wait_until("tail", shelved=False, stop=True)
    assert "expired" in service.get("audit?action=unshelve")["entries"][0]["detail"]


def test_a_wedged_bolt_raises_a_warning_of_its_own(serve: Serve) -> None:
    source = f"sim:wedge=1,seconds=600,size=640x360,fps={FPS}"
    service = serve(camera_table("tail", source, 'default_action = "log"'))
    service.wait_until("tail", wedged=True, warning=True, stop=False)
    (alarm,) = service.get("alarms")
    assert (alarm["kind"], alarm["action"]) == ("wedged", "warn")
    # It is still there, so the PLC is still warned.
    service.call("POST", f"alarms/{alarm['event']}/reset")
    time.sleep(0.3)
    assert service.plc_read("tail", "warning") == 1
    assert len(service.events("kind=wedged")) == 1
