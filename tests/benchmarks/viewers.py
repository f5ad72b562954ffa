"""The server under load: start-up, 50 viewers and a stalled one while the camera runs, memory, and Ctrl-C.

Run: python tests/benchmarks/viewers.py [FILM TABLE.toml]    (default: the demo's film)
"""

import asyncio
import re
import signal
import socket
import statistics
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.server import launched

VIEWERS = 50
UPDATES = 100
ROUNDS = 300
FILLING_UPDATES = 400  # enough to fill the stalled viewer's socket buffers
REQUEST = b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n"


def megabytes(host):
    return psutil.Process(host.process.pid).memory_info().rss / 1e6


def cpu_seconds(host):
    return sum(psutil.Process(host.process.pid).cpu_times()[:2])


def play_a_long_night(host):
    names = list(host.balances())
    for number in range(1, ROUNDS + 1):
        hands = [(name, card) for name in names for card in ("K", "789"[number % 3])] + [(None, "K"), (None, "8")]
        dealt = [{"type": "card_dealt", "round": number, "player": name, "card": card} for name, card in hands]
        host.act(*dealt, {"type": "round_closed", "round": number})
        if number in (30, ROUNDS):
            print(f"memory after {number} tapped rounds: {megabytes(host):.0f} MB")


async def view(port, arrivals):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
    writer.write(REQUEST)
    try:
        while line := await reader.readline():
            if version := re.match(rb'data: {"version":(\d+)', line):
                arrivals.append((int(version[1]), time.perf_counter()))
    finally:
        writer.close()


async def delays(host, port, tap):
    """From just before each tap is sent until each viewer has the whole state that includes it."""
    arrivals = [[] for _ in range(VIEWERS)]
    viewers = [asyncio.create_task(view(port, each)) for each in arrivals]
    await asyncio.sleep(1)
    sent = []
    for _ in range(UPDATES):
        began = time.perf_counter()
        sent.append(((await asyncio.to_thread(host.act, tap))["version"], began))
        await asyncio.sleep(0.15)
    await asyncio.sleep(1)
    for viewer in viewers:
        viewer.cancel()
    return [next(at for seen, at in each if seen >= version) - began for version, began in sent for each in arrivals]


def main():
    demo = files("upcard.models") / "demo"
    film, table = sys.argv[1:] or (demo / "film.mp4", demo / "table.toml")
    with tempfile.TemporaryDirectory() as folder:
        command = ("serve", "--data", folder, "--table", table)
        with launched(*command) as host:
            host.act({"type": "rules_changed", "rules": {**host.state()["rules"], "rounds": 0}})
            play_a_long_night(host)

        began = time.perf_counter()
        with launched(*command, "--camera", film) as host, socket.socket() as stalled:
            name = host.state()["players"][0]["name"]
            took = time.perf_counter() - began
            print(f"start-up with a camera, resuming {ROUNDS} rounds: {took:.2f} s ({cpu_seconds(host):.2f} s of CPU)")
            port, tap = urlsplit(host.url).port, {"type": "rebought", "player": name, "amount": 5}
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            stalled.connect(("127.0.0.1", port))
            stalled.sendall(REQUEST)
            for _ in range(FILLING_UPDATES):
                host.act(tap)

            times = asyncio.run(delays(host, port, tap))
            state = host.state()
            median, p95 = 1000 * statistics.median(times), 1000 * statistics.quantiles(times, n=20)[-1]
            print(f"{VIEWERS} viewers and one stalled: median {median:.0f} ms, 95th percentile {p95:.0f} ms")
            print(f"camera at the end: {state['trouble'] or state['camera']}; memory: {megabytes(host):.0f} MB")

            began = time.perf_counter()
            host.process.send_signal(signal.SIGINT)
            host.process.wait(30)
            print(f"Ctrl-C with the stalled viewer connected: {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    main()
