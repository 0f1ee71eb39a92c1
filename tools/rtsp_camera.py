"""A stand-in for an RTSP camera on loopback, for tests and benchmarks.

It sends frames that are already coded, so it costs next to nothing; it knows when it sent each one;
and it can fail in the ways that cameras do.
"""

import base64
import contextlib
import re
import socket
import struct
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

PAYLOAD_BYTES = 1400
RTP_TICKS_PER_S = 90_000


@dataclass
class Footage:
    codec: str  # As SDP names it.
    fps: float
    frames: list[list[bytes]]  # Each frame's RTP payloads.

    @staticmethod
    def coding(suffix: str) -> list[str]:
        """FFmpeg's arguments for a .h264 or .hevc file that `read` takes."""
        name = suffix.removeprefix(".")
        encoder = {"h264": ["libx264"], "hevc": ["libx265", "-x265-params", "log-level=none"]}[name]
        usual = ["-preset", "veryfast", "-bf", "0", "-pix_fmt", "yuv420p"]
        return ["-c:v", *encoder, *usual, "-bsf:v", f"{name}_metadata=aud=insert"]

    @classmethod
    def read(cls, path: Path, fps: float) -> Self:
        hevc = path.suffix == ".hevc"
        frames: list[list[bytes]] = []
        for unit in re.split(b"\x00?\x00\x00\x01", path.read_bytes())[1:]:
            kind = unit[0] >> 1 & 63 if hevc else unit[0] & 31
            if kind == (35 if hevc else 9):  # The delimiter between frames.
                frames.append([])
            elif len(unit) <= PAYLOAD_BYTES:
                frames[-1].append(unit)
            else:
                head = bytes([unit[0] & 129 | 49 << 1, unit[1]] if hevc else [unit[0] & 224 | 28])
                starts = range(len(head), len(unit), PAYLOAD_BYTES)
                for at in starts:
                    flags = (at == starts[0]) << 7 | (at == starts[-1]) << 6 | kind
                    frames[-1].append(head + bytes([flags]) + unit[at : at + PAYLOAD_BYTES])
        return cls("H265" if hevc else "H264", fps, frames)


class RtspCamera:
    """Plays its footage in a loop to each client, from `first_frame` on, which is a keyframe."""

    def __init__(self, footage: Footage, login: str | None = None, first_frame: int = 0) -> None:
        self.footage = footage  # May be replaced at any time.
        self.login = login  # As "user:password".
        self.first_frame = first_frame
        self.late_s = 0.0  # Before the first frame of each connection.
        self.stalled = False  # Keeps its connections open and sends nothing.
        self.packets_to_lose = 0  # One from the middle of each of the next frames.
        self.connections = 0
        self.wrong_logins = 0
        self.sent: list[float] = []  # time.monotonic() for each frame of the latest connection.
        self._unplugged = False
        self._clients: set[socket.socket] = set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"rtsp://127.0.0.1:{self._listener.getsockname()[1]}/belt"
        threading.Thread(target=self._accept, daemon=True).start()

    def unplug(self) -> None:
        self._unplugged = True
        for client in list(self._clients):
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def plug(self) -> None:
        self._unplugged = self.stalled = False

    def close(self) -> None:
        self.unplug()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._serve, args=[client], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        self._clients.add(client)
        with client, contextlib.suppress(OSError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if not self._unplugged and self._negotiate(client):
                self.connections += 1
                self._play(client)
        self._clients.discard(client)

    def _negotiate(self, client: socket.socket) -> bool:
        while request := client.recv(4096).decode():
            method = request.split()[0]
            fields = dict(re.findall(r"^([\w-]+): (.*)\r$", request, re.MULTILINE))
            status, head, body = "200 OK", "Session: 1\r\n", ""
            wanted = self.login and "Basic " + base64.b64encode(self.login.encode()).decode()
            if wanted and fields.get("Authorization") != wanted:
                self.wrong_logins += "Authorization" in fields
                status, head = "401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"\r\n'
            elif method == "DESCRIBE":
                codec = f"a=rtpmap:96 {self.footage.codec}/{RTP_TICKS_PER_S}"
                body = f"v=0\r\ns=belt\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n{codec}\r\n"
            elif method == "SETUP":
                head += "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
            head += f"CSeq: {fields['CSeq']}\r\nContent-Length: {len(body)}\r\n"
            if not self.stalled:
                client.sendall(f"RTSP/1.0 {status}\r\n{head}\r\n{body}".encode())
            if method == "PLAY" and status == "200 OK":
                return True
        return False

    def _play(self, client: socket.socket) -> None:
        self.sent = sent = []
        footage, index, number = self.footage, self.first_frame, 0
        start = due = time.monotonic() + self.late_s
        while not self._unplugged:
            if footage is not self.footage:
                footage, index = self.footage, 0
            payloads = footage.frames[index % len(footage.frames)]
            if self.packets_to_lose > 0 and len(payloads) > 2:
                self.packets_to_lose -= 1
                payloads = [*payloads[:-2], b"", payloads[-1]]
            stamp = round((due - start) * RTP_TICKS_PER_S) % 2**32
            data = bytearray()
            for position, payload in enumerate(payloads, 1):
                number = (number + 1) % 2**16
                marked = 96 | (position == len(payloads)) << 7
                head = struct.pack(
                    "!cxHBBHII", b"$", 12 + len(payload), 128, marked, number, stamp, 1
                )
                data += payload and head + payload
            time.sleep(max(due - time.monotonic(), 0))
            if not self.stalled:
                sent.append(time.monotonic())
                client.sendall(data)
            index += 1
            due += 1 / footage.fps
