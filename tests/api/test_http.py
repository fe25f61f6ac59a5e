"""HTTP as the real binary speaks it. tests/unit/http covers timeouts, with short limits."""

import contextlib
import http.client
import json
import re
import resource
import select
import signal
import socket
import ssl
import subprocess

import pytest

from support.client import TIMEOUT_SECONDS, Client, error, ok
from support.server import lifeboat, wait_until
from support.tables import make_table

pytestmark = pytest.mark.databases("sqlite")

MIB = 2**20


@pytest.fixture
def connect():
    """Opens a plain socket to a server, and sends it some first bytes."""
    with contextlib.ExitStack() as stack:

        def open_socket(server, data=b""):
            address = ("127.0.0.1", server.port)
            connection = stack.enter_context(socket.create_connection(address, TIMEOUT_SECONDS))
            connection.sendall(data)
            return connection

        yield open_socket


@pytest.fixture
def certificate(tmp_path):
    return make_certificate(tmp_path / "server")


def make_certificate(stem):
    files = stem.with_suffix(".crt"), stem.with_suffix(".key")
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2"
        " -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [*command.split(), "-out", files[0], "-keyout", files[1]], check=True, capture_output=True
    )
    return files


def head(method, path, *headers):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]).encode()


def post_head(size, *headers):
    return head("POST", "/v1/default/namespaces", f"Content-Length: {size}", *headers)


def answer(connection):
    """The status and JSON body of the next response."""
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return response.status, json.loads(response.read())


def padded_namespace(name, size):
    return json.dumps({"namespace": [name]}).encode().ljust(size)


def test_a_body_may_reach_the_limit_but_not_pass_it(api):
    path = f"{api.catalog}/namespaces"
    ok(api.post(path, data=padded_namespace("fits", 16 * MIB)))
    too_large = padded_namespace("large", 16 * MIB + 1)
    assert "16777216 bytes" in error(api.post(path, data=too_large), 413)
    assert "16777216 bytes" in error(api.post(path, data=iter([too_large[:9], too_large[9:]])), 413)
    assert ok(api.get(path))["namespaces"] == [["fits"]]


def test_headers_may_be_long_but_not_endless(api):
    ok(api.get("/v1/config", headers={"X-Long": "a" * 65_000}))
    assert "65536 bytes" in error(api.get("/v1/config", headers={"X-Long": "a" * MIB}), 431)
    assert "65536 bytes" in error(api.get("/v1/config?" + "a" * 70_000), 414)


def test_large_uploads_share_a_budget_that_spares_small_ones(server, api, connect):
    unfinished = post_head(16 * MIB) + b" " * (16 * MIB - 1)
    hogs = [connect(server, unfinished) for _ in range(17)]
    refused = select.select(hogs, [], [], TIMEOUT_SECONDS)[0][0]
    status, body = answer(refused)
    assert (status, body["error"]["code"]) == (429, 429)
    ok(api.create_namespace("small"))
    for hog in hogs:
        hog.close()
    large = padded_namespace("large", 16 * MIB)
    wait_until(lambda: api.post(f"{api.catalog}/namespaces", data=large).ok)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x00\xff\r\n\r\n", "Malformed HTTP"),
        (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "Malformed HTTP"),
        (post_head("many"), "Content-Length"),
        (b"\x16\x03\x01\x02\x00", "use http://"),
    ],
)
def test_what_is_not_http_gets_the_error_envelope(server, connect, data, message):
    status, body = answer(connect(server, data))
    assert (status, body["error"]["code"]) == (400, 400)
    assert message in body["error"]["message"]


def test_a_path_as_duckdb_sends_it(server, api, connect):
    ok(api.create_namespace("a"))
    ok(api.create_namespace("a.ż"))
    status, body = answer(connect(server, head("GET", "/v1/default/namespaces/a\x1fż")))
    assert (status, body["namespace"]) == (200, ["a", "ż"])


def test_stalled_clients_delay_nobody(server, api, connect):
    stalled = [connect(server, start) for start in [b"", b"GET /v1/con", post_head(10)] * 100]
    ok(api.create_namespace("sales"))
    stalled[1].sendall(b"fig HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    assert answer(stalled[1])[0] == 200


def test_connections_leave_descriptors_for_the_catalog(start_server, connect):
    server = start_server(launcher=["prlimit", "--nofile=64:600"])
    api = server.client()
    ok(api.create_namespace("sales"))
    others = [connect(server) for _ in range(300)]
    status, body = answer(others[-1])
    assert status == 503
    assert "limit of 300 connections" in body["error"]["message"]
    ok(api.create_table("sales.orders"))


def test_it_outlasts_running_out_of_descriptors(server, connect):
    limit = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (1, limit[1]))
    waiting = connect(server, head("GET", "/v1/config"))
    wait_until(lambda: "Too many open files" in server.log())
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, limit)
    assert answer(waiting)[0] == 200


def test_a_stop_finishes_the_request_in_flight(server, api, connect):
    body = padded_namespace("sales", 100)
    idle = connect(server)
    busy = connect(server, post_head(len(body), "Expect: 100-continue"))
    assert busy.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    server.process.send_signal(signal.SIGTERM)
    assert idle.recv(1) == b""
    busy.sendall(body)
    assert answer(busy)[0] == 200
    busy.close()
    server.process.wait(TIMEOUT_SECONDS)
    server.restart()
    ok(api.get(api.namespace_path("sales")))


def test_drops_that_wait_together_are_counted_and_outlast_a_stop(server, api, connect):
    names = [f"sales.t{number}" for number in range(20)]
    for name in names:
        make_table(api, name)
    idle = connect(server)
    with server.transaction():
        drops = [connect(server, head("DELETE", api.table_path(name))) for name in names]
        wait_until(lambda: re.search(r"\nlifeboat_database_waiting 2\d", api.get("/metrics").text))
        server.process.send_signal(signal.SIGTERM)
        assert idle.recv(1) == b""
    for drop in drops:
        assert drop.recv(100).startswith(b"HTTP/1.1 204")
        drop.close()
    server.process.wait(TIMEOUT_SECONDS)
    server.restart()
    assert api.names("sales") == []


def test_tls(start_server, certificate):
    server = start_server("--tls-cert", certificate[0], "--tls-key", certificate[1])
    assert server.url.startswith("https://")
    api = server.client()
    api.session.verify = str(certificate[0])
    ok(api.create_namespace("sales"))
    properties = {f"key{i}": "v" * 1000 for i in range(300)}
    ok(api.create_table("sales.orders", properties=properties))
    assert properties.items() <= ok(api.load("sales.orders"))["metadata"]["properties"].items()
    error(api.post(f"{api.catalog}/namespaces", data=b" " * (17 * MIB)), 413)
    plain = Client(server.url.replace("https", "http"))
    assert "use https://" in error(plain.get("/v1/config"), 400)


def test_tls_ends_with_a_close_notice(start_server, certificate, connect):
    server = start_server("--tls-cert", certificate[0], "--tls-key", certificate[1])
    context = ssl.create_default_context(cafile=certificate[0])
    context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
    options = {"server_hostname": "127.0.0.1", "suppress_ragged_eofs": False}
    with context.wrap_socket(connect(server), **options) as secure:
        secure.sendall(head("GET", "/v1/config", "Connection: close"))
        assert answer(secure)[0] == 200
        assert secure.recv(1) == b""


def test_bad_tls_files_are_named(tmp_path, certificate):
    chain, key = certificate
    other_key = make_certificate(tmp_path / "other")[1]
    for files, message in [
        (("absent", key), 'certificate from "absent": No such file'),
        ((key, key), f'certificate from "{key}"'),
        ((chain, chain), f'key from "{chain}"'),
        ((chain, other_key), f'"{other_key}"'),
    ]:
        flags = ["--listen", "127.0.0.1:0", "--tls-cert", files[0], "--tls-key", files[1]]
        result = lifeboat("serve", *flags, cwd=tmp_path)
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
        assert message in result.stderr
