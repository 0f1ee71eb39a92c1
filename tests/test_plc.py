"""The Modbus server of `beltwatch serve`, with pymodbus as the PLC."""

import codecs
import csv
import socket
from pathlib import Path

from conftest import CHECKOUT, Run
from pymodbus.client import ModbusTcpClient
from running_service import LOOPBACK, camera_table, wait_for
from serving import Belt, Plug, Serve

SHADOW = 'default_action = "log"\n'


def test_a_plc_programmed_from_the_exported_map(
    serve: Serve, plug: Plug, belt: Belt, beltwatch: Run
) -> None:
    service = serve(camera_table("=尾", plug(belt.running).url, belt.keys + "plc_slot = 2"))
    text = beltwatch("plc-map", "site.toml").out
    assert text == service.request("GET", "plc/map.csv").body.decode().replace("\r\n", "\n")
    rows = list(csv.DictReader(text.removeprefix(codecs.BOM_UTF8.decode()).splitlines()))
    at = {row["name"]: int(row["address"]) for row in rows if row["camera"] == "'=尾"}
    plc = service.modbus

    def read(name: str) -> int:
        return plc.read_input_registers(at[name]).registers[0]

    def event() -> list[int]:
        return plc.read_input_registers(at["alarm_event"], count=2).registers

    first = plc.read_input_registers(0, count=125).registers
    assert first[:2] == [16983, 1]
    assert plc.convert_from_registers(first[2:4], plc.DATATYPE.UINT32) == 0x12345678
    assert not any(first[16:48])
    wait_for(lambda: plc.read_input_registers(4).registers[0] != first[4])

    wait_for(lambda: plc.read_discrete_inputs(at["stop"]).bits[0])
    assert not plc.read_discrete_inputs(at["clear"], count=2).bits[1]
    (alarm,) = service.get("alarms")
    stuck = event()
    assert stuck == [0, alarm["event"]]
    assert service.get("status")["classes"][read("alarm_class") - 1] == alarm["class"]
    assert 0 < read("alarm_size_mm") < 2000

    plc.write_registers(at["acknowledge"], stuck)
    wait_for(lambda: service.get(f"audit?action=acknowledge&event={stuck[1]}")["entries"])
    assert event() == stuck

    # The PLC goes on writing the old number in every cycle.
    def cycle() -> int:
        assert not plc.write_registers(at["reset"], stuck).isError()
        return event()[1]

    following = wait_for(lambda: (number := cycle()) > stuck[1] and number)
    heartbeats = set()
    while len(heartbeats) < 4:
        heartbeats.add(plc.read_input_registers(4).registers[0])
        assert cycle() == following
    assert len(service.get("audit?action=reset")["entries"]) == 1


def test_by_default_nobody_writes_and_idlers_are_dropped(serve: Serve) -> None:
    service = serve(head=LOOPBACK.replace('writers = ["127.0.0.1"]', "idle_timeout_s = 2"))
    with (
        socket.create_connection(("127.0.0.1", service.modbus_port), timeout=60) as half,
        ModbusTcpClient("127.0.0.1", port=service.modbus_port, timeout=30) as plc,
    ):
        half.sendall(b"\0\1\0\0\0\6\1\4")
        assert plc.write_register(1, 1).exception_code == 1
        assert plc.read_coils(0).exception_code == 1
        assert plc.read_input_registers(1040).exception_code == 2
        assert not any(plc.read_discrete_inputs(0, count=2).bits)  # No camera is not "clear".
        assert half.recv(1) == b""


def test_test_mode_is_timed_and_audited(serve: Serve, plug: Plug, belt: Belt) -> None:
    service = serve(camera_table("tail", plug(belt.running).url, belt.keys + SHADOW))
    wait_for(lambda: service.plc_read("tail", "clear"))
    service.call("PUT", "plc/test", {"camera": "tail", "signal": "stop", "seconds": 600})
    assert [service.plc_read("tail", bit) for bit in ("stop", "test", "clear")] == [1, 1, 0]
    service.plc_write("tail", "reset", service.plc_read("tail", "alarm_event"))
    assert service.plc_read("tail", "stop") == 0
    wait_for(lambda: service.get("audit?action=end-plc-test")["entries"])

    service.call("PUT", "plc/test", {"camera": "tail", "signal": "blind", "seconds": 1})
    wait_for(lambda: not service.plc_read(None, "test") and service.plc_read("tail", "clear"))
    assert len(service.get("audit?action=start-plc-test")["entries"]) == 2


def test_the_manual_has_the_whole_map(beltwatch: Run, tmp_path: Path) -> None:
    (tmp_path / "site.toml").write_text(camera_table("tail", "belt.mp4"))
    outcome = beltwatch("plc-map", "site.toml", "--json")
    assert "Modbus is off" in outcome.err
    manual = (CHECKOUT / "docs/plc.md").read_text()
    assert len(outcome.lines) > 40
    for point in outcome.lines:
        offset = point["address"] % 16
        offsets = f"{offset}, {offset + 1}" if point["width"] == 2 else offset
        assert f"| {offsets} | `{point['name']}` | {point['meaning']} |" in manual
