"""Whom the server answers, what it refuses, and how it starts and ends."""

import json
import signal
import socket
import time
from pathlib import Path

import pytest
from client import PATIENCE, ask, error_of, fetch, fetch_json, refusal

TANK = Path(__file__).with_name("tank.toml")
PAUSE = json.dumps({"paused": True})


@pytest.fixture
def live(start_lab):
    return start_lab(TANK, "--backend=cpu", "--threads=1")


def exchange(lab, *parts):
    """All that the server answers to raw bytes. Each part but the first waits for an answer."""
    answer = b""
    with socket.create_connection(("127.0.0.1", lab.port), timeout=PATIENCE) as connection:
        try:
            for part in parts:
                connection.sendall(part.encode())
                answer += connection.recv(1 << 16)
            while more := connection.recv(1 << 16):
                answer += more
        except ConnectionError:
            pass
    return answer.decode()


def test_it_listens_on_loopback_only(lab):
    sockets = [
        line.split()
        for table in Path("/proc/net").glob("tcp*")
        for line in table.open().readlines()
    ]
    listening = [
        row[1] for row in sockets if row[3] == "0A" and row[1].endswith(f":{lab.port:04X}")
    ]
    assert listening == [f"0100007F:{lab.port:04X}"]


@pytest.mark.parametrize("host", ["localhost", "localhost:9000", "127.0.0.1:1", "[::1]:65535"])
def test_a_local_host_may_have_any_port(lab, host):
    assert ask(lab, "lab.json", headers={"Host": host, "Origin": f"http://{host}"}).status == 200


@pytest.mark.parametrize(
    "host", ["", "other.test", "localhost.other.test", "127.0.0.1.test:80", "localhost:80@a.test"]
)
def test_another_host_is_refused(lab, host):
    assert "localhost" in error_of(ask(lab, "lab.json", headers={"Host": host}), 403)


def test_another_origin_can_neither_read_nor_control(live):
    for origin in ["null", "http://other.test", "http://127.0.0.1:1", f"{live.url[:-1]}0"]:
        assert ask(live, "api/about", headers={"Origin": origin}).status == 403
        assert ask(live, "api/control", "POST", PAUSE, {"Origin": origin}).status == 403
    assert not fetch_json(live, "api/about")["paused"]
    assert ask(live, "api/control", "POST", PAUSE, {"Origin": live.url[:-1]}).status == 200
    assert fetch_json(live, "api/about")["paused"]


def test_the_body_of_a_refused_request_is_not_taken_for_another(live):
    start = "POST /api/control HTTP/1.1\r\nHost: localhost\r\n"
    inner = f"{start}Content-Length: {len(PAUSE)}\r\n\r\n{PAUSE}"
    outer = f"{start}Origin: http://other.test\r\nContent-Length: {len(inner)}\r\n\r\n"
    assert exchange(live, outer, inner).startswith("HTTP/1.1 403")
    assert not fetch_json(live, "api/about")["paused"]


@pytest.mark.parametrize(
    "path",
    [
        "../CMakeLists.txt",
        "%2e%2e/CMakeLists.txt",
        str(TANK),
        "draw/",
        "examples/lab/pool_2d.toml",
        "states/pool_2d/1001.json",
        "states/pool_2d/99999999999.bin",
        "api/frame",
        "a" * 4000,
    ],
    ids=lambda path: path[-30:],
)
def test_only_the_labs_own_addresses_exist(lab, path):
    assert "nothing at this address" in error_of(ask(lab, path), 404)


def test_every_answer_carries_the_policy(lab):
    for response in [ask(lab, ""), ask(lab, "missing"), ask(lab, "", headers={"Host": "a.test"})]:
        policy = response.getheader("Content-Security-Policy")
        assert policy.startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in policy
        assert response.getheader("X-Content-Type-Options") == "nosniff"
        assert response.getheader("Access-Control-Allow-Origin") is None


def test_methods_and_sizes_are_limited(live):
    assert ask(live, "api/control").status == 404
    assert ask(live, "index.html", "POST", "{}").status == 404
    assert ask(live, "index.html", "DELETE").status == 405
    assert ask(live, "api/control", "POST", PAUSE.ljust(5000)).status == 413
    assert ask(live, "a" * 10_000).status == 414
    start = "POST /api/control HTTP/1.1\r\nHost: localhost\r\n"
    for header in ["", "Transfer-Encoding: chunked\r\n", "Content-Encoding: gzip\r\n"]:
        assert exchange(live, f"{start}{header}\r\n").startswith("HTTP/1.1 411")
    assert not fetch_json(live, "api/about")["paused"]


def test_a_huge_body_is_refused_before_it_is_sent(lab):
    request = f"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {10**30}\r\n\r\n"
    assert "at most 4096 bytes" in exchange(lab, request)


def test_ranges_and_packing_do_not_multiply_the_work(lab):
    headers = {"Range": "bytes=" + ",".join(["0-"] * 50), "Accept-Encoding": "br, gzip"}
    assert ask(lab, "lab.js", headers=headers).body == fetch(lab, "lab.js")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_and_frees_the_port(start_lab, live, number):
    fetch(live, "api/frame")
    with socket.create_connection(("127.0.0.1", live.port)):
        live.process.send_signal(number)
        assert live.process.wait(timeout=PATIENCE) == 0
    assert start_lab(f"--port={live.port}").port == live.port


def test_a_port_in_use_is_refused(riada, lab):
    assert f"port {lab.port}" in refusal(riada, f"--port={lab.port}")


def test_the_browser_is_given_the_address(start_lab, tmp_path):
    opener, opened = tmp_path / "xdg-open", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$@" >> "{opened}"\n')
    opener.chmod(0o755)
    opened.touch()
    start_lab(env={"PATH": tmp_path})
    lab = start_lab(opens=True, env={"PATH": tmp_path})
    deadline = time.monotonic() + PATIENCE
    while not opened.read_text() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert opened.read_text() == f"{lab.url}\n"


def test_it_serves_without_a_browser(start_lab, tmp_path):
    lab = start_lab(opens=True, env={"PATH": tmp_path})
    assert "Open that address" in lab.process.stderr.readline()
    assert fetch_json(lab, "lab.json")["mode"] == "play"


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["missing.toml"], "no such file or example"),
        ([TANK, "--set=spcing=1"], "spacing"),
        ([TANK, "--set=solver.time_step=1"], "the stable one"),
        ([TANK, "--set=solver.time_step=1", "--backend=cpu"], "the stable one"),
        ([TANK, "--set=spacing=1e-7", "--set=fluid.0.box.max.1=10.000001"], "--backend"),
        ([TANK, "--backend=abacus"], "--backend"),
        (["--threads=2"], "requires --backend"),
        (["--port=65536"], "--port"),
        (["--export=site", "--backend=cpu"], "excludes"),
        (["--export=site", "missing.toml"], "no such file"),
        (["--export", ""], "cannot export"),
        (["."], "frames.pvd is missing"),
        ([".", "--backend=cpu"], "only be replayed"),
        ([".", "--set=spacing=1"], "only be replayed"),
        ([".", "--export=site"], "only be replayed"),
    ],
)
def test_bad_input_gets_one_error(riada, tmp_path, arguments, phrase):
    assert phrase in refusal(riada, *arguments, cwd=tmp_path)
    assert not any(tmp_path.iterdir())
