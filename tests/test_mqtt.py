"""MQTT and metrics of `beltwatch serve`, with mosquitto as the broker."""

import getpass
import json
import re
import signal
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest
from conftest import CHECKOUT
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from running_service import LOOPBACK, RunningService, camera_table, wait_for
from serving import Belt, Plug, Serve, Spawn, free_port, listening

PASSWORD = "p@ss:w/rd#1"


class Broker:
    """Has a plain port and one for TLS, and remembers its subscriber through a restart."""

    def __init__(self, spawn: Spawn, folder: Path) -> None:
        self._spawn = spawn
        self.port, self.tls_port = free_port(), free_port()
        self.messages: list[MQTTMessage] = []
        for name in ("broker", "stranger"):
            request = f"""req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2
                -subj /CN={name} -addext subjectAltName=DNS:localhost
                -keyout {name}.key -out {name}.pem"""
            assert spawn("openssl", *request.split()).wait() == 0
        (folder / "passwords").touch(0o600)
        for user in ("box", "mute"):
            assert spawn("mosquitto_passwd", "-b", "passwords", user, PASSWORD).wait() == 0
        (folder / "rules").write_text("user box\ntopic #\nuser mute\ntopic +/+/availability\n")
        (folder / "broker.conf").write_text(
            f"user {getpass.getuser()}\npassword_file passwords\nacl_file rules\npersistence true\n"
            f"listener {self.port} 127.0.0.1\n"
            f"listener {self.tls_port} 127.0.0.1\ncertfile broker.pem\nkeyfile broker.key\n"
        )
        self.start()
        self.client = Client(CallbackAPIVersion.VERSION2, "scada", clean_session=False)
        self.client.username_pw_set("box", PASSWORD)
        self.client.reconnect_delay_set(1, 1)
        self.client.on_message = lambda _client, _data, message: self.messages.append(message)
        self.client.connect("127.0.0.1", self.port)
        self.client.loop_start()
        self.retained()

    def start(self) -> None:
        self._process = self._spawn("mosquitto", "-c", "broker.conf")
        wait_for(lambda: listening(self.port) and listening(self.tls_port))

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()

    def retained(self) -> dict[str, bytes]:
        """What a new subscription is given."""
        start = len(self.messages)
        self.client.subscribe("#", qos=1)
        self.client.publish("end", qos=1)
        wait_for(lambda: any(message.topic == "end" for message in self.messages[start:]))
        return {m.topic: m.payload for m in self.messages[start:] if m.retain}

    def events(self) -> list[Any]:
        """Without the repeats that QoS 1 allows."""
        sent = [json.loads(m.payload) for m in self.messages if m.topic.endswith("/event")]
        return list({event["uid"]: event for event in sent}.values())


@pytest.fixture
def broker(spawn: Spawn, tmp_path: Path) -> Iterator[Broker]:
    broker = Broker(spawn, tmp_path)
    yield broker
    broker.client.disconnect()
    broker.client.loop_stop()


def mqtt_table(port: int, **changes: object) -> str:
    keys = {"host": "localhost", "port": port, "user": "box", "password": PASSWORD, "box": "east"}
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in (keys | changes).items()]
    return "\n[mqtt]\n" + "".join(lines)


def mqtt_fault(service: RunningService) -> str:
    """The outcome of the first attempt, once there is one."""

    def fault() -> str:
        text: str = service.get("status")["faults"].get("mqtt", "none")
        return "" if "not connected yet" in text else text

    return wait_for(fault)


def test_states_are_retained_events_are_not_and_death_is_announced(
    serve: Serve, plug: Plug, belt: Belt, broker: Broker
) -> None:
    camera = plug(belt.running)
    table = mqtt_table(broker.tls_port, tls=True, ca_file="broker.pem")
    service = serve(table, camera_table("五部#1/尾", camera.url, belt.keys))
    event = wait_for(broker.events)[0]
    stored = service.get(f"events/{event['id']}")
    assert (event["box"], event["time"], event["box_name"]) == (
        stored["box"],
        stored["time"],
        "east",
    )
    root = "beltwatch/east/cameras/五部%231%2F尾"
    assert {m.qos for m in broker.messages if m.topic == f"{root}/event"} == {1}
    camera.unplug()
    wait_for(lambda: json.loads(broker.retained()[f"{root}/state"])["state"] == "blind")
    retained = broker.retained()
    assert retained.pop("beltwatch/east/availability") == b"online"
    assert [json.loads(state)["stop"] for state in retained.values()] == [True]

    # Every metric is in the manual.
    manual = (CHECKOUT / "docs/mqtt.md").read_text()
    page = service.request("GET", "/metrics").body.decode()
    assert "\nbeltwatch_mqtt_connected 1\n" in page
    assert '\nbeltwatch_camera_watching{camera="五部#1/尾"} 0\n' in page
    for name in re.findall(r"# TYPE (\w+)", page):
        assert f"`{name.removeprefix('beltwatch_')}`" in manual

    service.stop(signal.SIGKILL)
    wait_for(lambda: broker.retained()["beltwatch/east/availability"] == b"offline")


def test_a_camera_removed_during_a_restart_leaves_no_state(
    serve: Serve, plug: Plug, belt: Belt, broker: Broker
) -> None:
    state = "beltwatch/east/cameras/old/state"
    service = serve(mqtt_table(broker.port), camera_table("old", plug(belt.running).url))
    wait_for(lambda: b"watching" in broker.retained().get(state, b""))
    assert service.stop() == 0
    wait_for(lambda: broker.retained()["beltwatch/east/availability"] == b"offline")
    serve(mqtt_table(broker.port))
    wait_for(lambda: broker.retained() == {"beltwatch/east/availability": b"online"})


def test_the_backlog_survives_an_outage_and_a_crash_while_the_plc_gets_alarms(
    serve: Serve, plug: Plug, belt: Belt, broker: Broker
) -> None:
    camera = plug(belt.running)
    camera.unplug()
    service = serve(mqtt_table(broker.port), camera_table("tail", camera.url, belt.keys))
    wait_for(lambda: service.get("status")["mqtt"]["connected"])
    broker.stop()
    wait_for(lambda: service.plc_read(None, "mqtt_fault"))
    camera.plug()
    wait_for(lambda: service.plc_read("tail", "stop"))
    wait_for(lambda: service.get("status")["mqtt"]["backlog"] >= 2)
    camera.unplug()
    service.wait_until("tail", state="blind")
    service.get("audit")  # Waits for the store.
    with closing(sqlite3.connect(service.site.parent / "store/events.sqlite")) as store:
        count = "SELECT count(*) FROM backlog"
        wait_for(lambda: store.execute(count).fetchone()[0] == len(service.events()))
    service.stop(signal.SIGKILL)

    service = serve()
    assert "refused" in mqtt_fault(service)
    broker.start()
    ids = [event["id"] for event in service.events()]
    wait_for(lambda: len(broker.events()) >= len(ids))
    assert [event["id"] for event in broker.events()] == ids
    wait_for(
        lambda: service.get("status")["mqtt"] == {"connected": True, "backlog": 0, "dropped": 0}
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"password": "wrong"}, "refused the connection: Not authorized"),
        ({"user": "mute"}, "refused beltwatch/east/cameras/tail/state: Not authorized"),
        ({"ca_file": "stranger.pem"}, "certificate verify failed"),
        ({"ca_file": ""}, "certificate verify failed"),
        ({"host": "127.0.0.1"}, "host name verification failed"),
    ],
)
def test_a_refusal_is_a_fault_that_names_its_cause(
    serve: Serve, broker: Broker, changes: dict[str, str], cause: str
) -> None:
    keys = {"tls": True, "ca_file": "broker.pem"} | changes
    service = serve(mqtt_table(broker.tls_port, **keys), camera_table("tail", "absent.mp4"))
    wait_for(lambda: cause in mqtt_fault(service))
    assert service.plc_read(None, "mqtt_fault") == 1
    assert PASSWORD not in service.log + json.dumps(service.get("status"))


def test_a_broker_that_knows_only_3_1_1_is_asked_again_in_that(serve: Serve) -> None:
    with socket.create_server(("127.0.0.1", 0)) as old_broker:
        old_broker.settimeout(60)
        serve(head=LOOPBACK + mqtt_table(old_broker.getsockname()[1], host="127.0.0.1"))
        for version in (5, 4):
            with old_broker.accept()[0] as client:
                assert client.recv(1024).partition(b"MQTT")[2][0] == version
                client.sendall(b"\x20\x02\x00\x01")  # CONNACK: unacceptable protocol version.
                client.recv(1024)
