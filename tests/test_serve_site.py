"""The site file, changes to it while the service runs, and systemd."""

import configparser
import os
import signal
import socket
import tomllib
from pathlib import Path

import pytest
from conftest import CHECKOUT, Run
from running_service import LOOPBACK, camera_table, wait_for
from serving import Belt, Plug, Serve

ABSENT = camera_table("tail", "absent.mp4")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[htpp]", 'site.toml:1: unknown setting "htpp"'),
        (LOOPBACK + ABSENT + "rules.stoen = 'stop'", "the model's classes are stone, iron, wood"),
        (LOOPBACK + ABSENT + "rules.stone.min_size_mm = 300", "needs belt_width_mm"),
        (LOOPBACK + ABSENT + "enhance = 'bright'", "bright"),
        ("model = 'absent.onnx'" + LOOPBACK, "absent.onnx: no such file"),
        ("[http]\nlisten = '0.0.0.0:0'", "has no account"),
        ("[http]\nlisten = '127.0.0.1:0'\ncert_file = 'a'\nkey_file = 'b'", "PEM certificate"),
    ],
)
def test_a_bad_site_is_refused(beltwatch: Run, tmp_path: Path, text: str, cause: str) -> None:
    (tmp_path / "site.toml").write_text(text)
    assert cause in beltwatch("serve", "site.toml", status=1).error


def test_two_services_share_neither_port_nor_store(serve: Serve, beltwatch: Run) -> None:
    service = serve(ABSENT, head="[http]\nlisten = '127.0.0.1:0'\n")
    assert service.modbus_port is None
    assert "store" in beltwatch("serve", "site.toml", status=1).error
    service.site.write_text(f"[http]\nlisten = '127.0.0.1:{service.port}'")
    assert "in use" in beltwatch("serve", "site.toml", status=1).error


def test_cameras_change_without_disturbing_the_others(serve: Serve, plug: Plug, belt: Belt) -> None:
    a, b = plug(belt.stopped, login="admin:secret"), plug(belt.stopped)
    quiet = "default_action = 'log'\n"
    service = serve(
        camera_table("a", a.url, quiet + "user = 'admin'\npassword = 'secret'"),
        "# The main belt\n",
        camera_table("b", b.url, quiet),
    )
    service.site.chmod(0o640)
    for name in "ab":
        service.wait_until(name, state="watching")

    settings = service.get("cameras/a/settings") | {"rules": {"iron": {"action": "log"}}}
    assert service.call("PUT", "cameras/a/settings", settings) == settings
    assert a.connections == 1
    service.call("PUT", "cameras/a/settings", settings | {"belt_width_mm": 1000})
    wait_for(lambda: a.connections == 2)
    saved = service.site.read_text()
    assert tomllib.loads(saved)["camera"][0] == settings | {
        "belt_width_mm": 1000,
        "password": "secret",
    }
    assert "# The main belt" in saved
    assert service.site.stat().st_mode & 0o777 == 0o640
    assert service.site.with_suffix(".toml.previous").stat().st_mode & 0o077 == 0

    for bad in ({"belt_width_mm": 1}, {"colour": 1}, {"rules": {"x": "log"}}, {"source": b.url}):
        assert service.request("PUT", "cameras/a/settings", settings | bad).status == 400
    assert service.site.read_text() == saved

    def reload(text: str, logged: str) -> None:
        service.site.write_text(text)
        service.process.send_signal(signal.SIGHUP)
        wait_for(lambda: logged in service.log)

    reload(saved + "oops", "the running settings stay")
    reload(LOOPBACK + camera_table("b", b.url, quiet), "would move from PLC slot 1 to 0")
    reload(saved.replace("1000", "1400"), "reloaded")
    assert service.get("cameras/a/settings")["belt_width_mm"] == 1400

    service.call("DELETE", "cameras/a")
    service.call("PUT", "cameras/c/settings", {"source": "absent.mp4"})
    assert [(c["name"], c["plc_slot"]) for c in service.get("cameras")] == [("b", 1), ("c", 2)]
    assert (b.connections, service.camera("b")["state"]) == (1, "watching")
    changes = service.get("audit?action=change-camera&camera=a")["entries"]
    assert [entry["by"] for entry in changes] == ["SIGHUP", "local", "local"]


def test_systemd_hears_from_a_service_with_a_dead_camera(serve: Serve, tmp_path: Path) -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{hash(tmp_path)}")
        systemd.settimeout(30)
        service = serve(ABSENT, env=os.environ | {"NOTIFY_SOCKET": f"@{hash(tmp_path)}"})
        messages = iter(lambda: systemd.recv(100), None)
        assert b"READY=1" in messages
        assert next(messages) == b"WATCHDOG=1"
        assert service.stop() == 0
        assert b"STOPPING=1" in messages

    unit = configparser.ConfigParser(strict=False, interpolation=None)
    unit.read(CHECKOUT / "deploy/beltwatch.service")
    assert (unit["Service"]["Type"], unit["Service"]["Restart"]) == ("notify", "always")
    assert int(unit["Service"]["WatchdogSec"]) > 2
    assert unit["Unit"]["StartLimitIntervalSec"] == "0"


def test_the_example_site_is_read(beltwatch: Run) -> None:
    assert beltwatch("account", "list", CHECKOUT / "deploy/site.toml", "--json").lines == []
