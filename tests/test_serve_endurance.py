"""Crashes under load, and a long run with cameras that come and go."""

import contextlib
import http.client
import os
import random
import signal
import statistics
import threading
import time
from dataclasses import replace

import pytest
from running_service import RunningService, camera_table, wait_for
from serving import Belt, Plug, Serve

pytestmark = pytest.mark.slow


def test_kill_9_loses_no_reported_event_and_no_stop(serve: Serve, plug: Plug, belt: Belt) -> None:
    names = ["a", "b", "c"]
    cameras = [plug(replace(belt.running, fps=30), first_frame=10 * i) for i in range(3)]
    service = serve(
        *(camera_table(n, c.url, belt.keys) for n, c in zip(names, cameras, strict=True))
    )
    chance = random.Random(1)
    told: set[int] = set()
    stops: dict[str, int] = {}

    def listen(to: RunningService) -> None:
        with contextlib.suppress(OSError, http.client.HTTPException):
            told.update(data["id"] for kind, data in to.stream() if kind == "event")

    for _ in range(50):
        listener = threading.Thread(target=listen, args=[service])
        listener.start()
        name = chance.choice(names)
        if name in stops:
            service.call("POST", f"alarms/{stops[name]}/reset")
        # Half the time it dies the moment that the PLC has seen a new stop.
        deadline = time.monotonic() + 60
        while not (event := service.plc_read(name, "alarm_event")):
            assert time.monotonic() < deadline
            time.sleep(0.002)
        assert event > stops.get(name, 0)
        stops[name] = event
        time.sleep(chance.choice([0, chance.uniform(0, 0.5)]))
        service.stop(signal.SIGKILL)
        listener.join()

        service = serve()
        for name, event in stops.items():
            assert (service.plc_read(name, "stop"), service.plc_read(name, "alarm_event")) == (
                1,
                event,
            )
        told |= set(stops.values())
        stored = {event["id"] for event in service.events()}
        assert told <= stored
        told = stored
        assert service.get("status")["faults"] == {}
    print(f"{len(told)} events")


def test_a_soak_leaks_nothing(serve: Serve, plug: Plug, belt: Belt) -> None:
    minutes = float(os.environ.get("SOAK_MINUTES", "30"))
    cameras = {f"c{i}": plug(replace(belt.running, fps=5)) for i in range(4)}
    service = serve(*(camera_table(name, c.url, belt.keys) for name, c in cameras.items()))
    chance = random.Random(1)
    samples, blind_s, back_s = [], [], []

    def timed(name: str, state: str, number: int) -> float:
        start = time.monotonic()
        service.wait_until(name, state=state)
        wait_for(lambda: service.plc_read(name, "state") == number)
        return time.monotonic() - start

    start = time.monotonic()
    while time.monotonic() < start + 60 * minutes:
        for name in cameras:
            service.wait_until(name, state="watching")
        samples.append(service.usage())
        name, camera = chance.choice(list(cameras.items()))
        if chance.random() < 0.5:
            camera.unplug()
        else:
            camera.stalled = True
        blind_s.append(timed(name, "blind", 2))
        time.sleep(chance.uniform(0, 12))
        camera.plug()
        back_s.append(timed(name, "watching", 1))
        for alarm in service.get("alarms"):
            service.call("POST", f"alarms/{alarm['event']}/reset")
        service.request("GET", f"cameras/{name}/picture")
        settings = service.get(f"cameras/{name}/settings")
        width = {"belt_width_mm": chance.randrange(1100, 1300)}
        service.call("PUT", f"cameras/{name}/settings", settings | width)
        next(service.stream())
        time.sleep(3)

    cores = samples[-1]["core_s"] / (time.monotonic() - start)
    print(f"\n{len(samples)} dropouts, {len(service.events())} events, {cores:.2f} cores")
    print(f"blind within {max(blind_s):.2f} s, watching again within {max(back_s):.2f} s")
    quarter = len(samples) // 4
    for key, slack in {"mb": 5, "threads": 1, "descriptors": 2}.items():
        early = statistics.median(sample[key] for sample in samples[quarter : 2 * quarter])
        late = statistics.median(sample[key] for sample in samples[-quarter:])
        print(f"{key}: {early:.1f} in the second quarter, {late:.1f} in the last")
        assert late <= early + slack
