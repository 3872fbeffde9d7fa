"""Downloads, from a server on this computer only."""

import hashlib
import os
import socket
import ssl
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from lstmgui.data.builtin import own_source
from lstmgui.errors import UserError
from lstmgui.locations import user_folder
from lstmgui.progress import Cancelled
from lstmgui.readers import catalogue
from lstmgui.readers.catalogue import CATALOGUE, Download, fetch, is_cached

TEXT = b"It rained, and then it stopped.\n" * 5000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.path == "/missing":
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(TEXT)))
        self.end_headers()
        if self.path == "/stalled":
            return self.server.finished.wait()
        self.wfile.write({"/whole": TEXT, "/cut": TEXT[:50_000], "/other": TEXT.upper()}[self.path])

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, request):
    for name in [name for name in os.environ if name.lower().endswith(("_proxy", "_ca_bundle"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if getattr(request, "param", "") == "tls":
            server.authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            server.authority.issue_cert("127.0.0.1").configure_cert(context)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.requests, server.finished = 0, threading.Event()
        server.handle_error = lambda *arguments: None  # a cancelled client hangs up
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.finished.set()
        server.shutdown()
        thread.join()


def entry_at(server, path):
    address = f"http://127.0.0.1:{server.server_port}/{path}"
    return Download("Rain", "", len(TEXT), "rain.txt", address, hashlib.sha256(TEXT).hexdigest())


def downloads():
    return list(user_folder("downloads").glob("*"))


def test_a_download_reports_progress_and_is_kept(server, monkeypatch, capfd):
    entry, shares = entry_at(server, "whole"), []
    assert not is_cached(entry)
    path = fetch(entry, shares.append)
    assert (path.read_bytes(), downloads()) == (TEXT, [path])
    assert shares == sorted(shares) and len(set(shares)) > 5 and shares[-1] == 1
    assert is_cached(entry) and fetch(entry) == path and server.requests == 1
    monkeypatch.setitem(CATALOGUE, "rain", entry)
    assert own_source("rain.txt", entry.sha256).data == TEXT
    assert capfd.readouterr().err == ""


def test_a_spoilt_copy_is_fetched_again(server):
    entry = entry_at(server, "whole")
    fetch(entry).write_bytes(TEXT.upper())
    assert not is_cached(entry)
    assert fetch(entry).read_bytes() == TEXT


@pytest.mark.parametrize(
    ("path", "cause"),
    [("cut", "cut off"), ("other", "hash differs"), ("missing", "HTTP 404"), ("stalled", "does not answer")],
)
def test_a_failure_names_its_cause_and_leaves_nothing(server, monkeypatch, path, cause):
    if path == "stalled":
        monkeypatch.setattr(catalogue, "TIMEOUT", 0.2)
    with pytest.raises(UserError, match=cause):
        fetch(entry_at(server, path))
    assert downloads() == []


def test_offline(server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        entry = replace(entry_at(server, ""), address=f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        with pytest.raises(UserError, match="Check your internet connection"):
            fetch(entry)


def secure(entry):
    return replace(entry, address=entry.address.replace("http:", "https:"))


@pytest.mark.parametrize("server", ["tls"], indirect=True)
def test_a_certificate_that_is_not_trusted_is_named_and_the_advice_works(server, monkeypatch, tmp_path):
    entry, bundle = secure(entry_at(server, "whole")), tmp_path / "school.pem"
    with pytest.raises(UserError, match=r"certificate verify failed: unable to get.*REQUESTS_CA_BUNDLE"):
        fetch(entry)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(bundle))
    with pytest.raises(UserError, match=r"could not be downloaded: .*certificate bundle.*school\.pem"):
        fetch(entry)
    server.authority.cert_pem.write_to_path(bundle)
    assert fetch(entry).read_bytes() == TEXT


@pytest.mark.parametrize(
    ("proxy", "cause"),
    [
        ("http://me:secret@127.0.0.1:{refusing}", r"the proxy refused \(HTTP 407\)"),
        ("http://me:secret@127.0.0.1:{deaf}", "the proxy cannot be reached"),
        ("ftp://127.0.0.1:{deaf}", "address cannot be used"),
        ("http://me:secret@127.0.0.1:port", "address cannot be used"),
    ],
)
def test_a_proxys_failure_is_told_as_the_proxys(server, monkeypatch, proxy, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(
            "https_proxy", proxy.format(refusing=server.server_port, deaf=deaf.getsockname()[1])
        )
        monkeypatch.delenv("no_proxy")
        with pytest.raises(UserError, match=cause) as raised:
            fetch(secure(entry_at(server, "whole")))
    assert "secret" not in str(raised.value) and downloads() == []


def test_cancelling_leaves_nothing(server):
    def cancel_halfway(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch(entry_at(server, "whole"), cancel_halfway)
    assert downloads() == []


def test_a_folder_that_cannot_be_made_is_named(server):
    user_folder("downloads").write_text("in the way")
    with pytest.raises(UserError, match="could not be stored"):
        fetch(entry_at(server, "whole"))


@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
def test_entries_describe_the_real_files(data, entry):
    content = (data / entry.file_name).read_bytes()
    assert (len(content), hashlib.sha256(content).hexdigest()) == (entry.size, entry.sha256)
    _, _, _, owner, name, commit, path = entry.address.split("/", 6)
    record = f"{owner}/{name}\n- commit: {commit}\n- path: {path}\n- sha256: {entry.sha256}"
    assert record in (data / "README.md").read_text(encoding="utf-8")
