"""The catalogue and the book's presets. Every address points at a server on this computer."""

import hashlib
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lstmgui.kinds.text.dataset import streams_of
from lstmgui.locations import user_folder
from lstmgui.readers.catalogue import CATALOGUE, is_cached
from lstmgui.training.presets import PRESETS

WORDS = b" the heron and the otter met by the <unk> \n" * 4000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.offline:
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(WORDS)))
        self.end_headers()
        self.wfile.write(WORDS[:50_000])
        self.server.flowing.wait(30)
        self.wfile.write(WORDS[50_000:])

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.offline, server.flowing = [], False, threading.Event()
        server.daemon_threads, server.handle_error = False, lambda *arguments: None
        server.flowing.set()
        for key, entry in CATALOGUE.items():
            monkeypatch.setitem(
                CATALOGUE, key, replace(entry, address=f"http://127.0.0.1:{server.server_port}/{key}")
            )
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.flowing.set()
        server.shutdown()
        thread.join()


@pytest.fixture
def stand_ins(server, monkeypatch):
    for key, entry in CATALOGUE.items():
        monkeypatch.setitem(
            CATALOGUE, key, replace(entry, size=len(WORDS), sha256=hashlib.sha256(WORDS).hexdigest())
        )


@pytest.fixture
def app(app):
    app.context.show("data")
    return app


def test_the_catalogue_shows_terms_downloads_once_and_marks_it(app, server, stand_ins):
    for cached in (False, True):
        app.trigger("catalogue")
        app.find("catalogue.texts").selectRow(3)
        assert app.find("catalogue.terms").text() == CATALOGUE["shakespeare"].terms
        assert ("downloaded" in app.find("catalogue.texts").text(3, 1)) == cached
        app.click("catalogue.ok")
        app.click("preview.ok")
        assert app.session.run.material.text.name == "tinyshakespeare.txt"
    assert server.asked == ["/shakespeare"]


def test_a_download_says_when_offline_shows_progress_and_can_be_cancelled(app, server, stand_ins):
    before, server.offline = app.session.run, True
    app.trigger("catalogue")
    app.click("catalogue.ok")
    assert "internet connection" in app.find("catalogue.problem").text()

    server.offline = False
    server.flowing.clear()
    app.find("catalogue.ok").click()
    app.until(lambda: 0 < app.find("catalogue.progress").value() < 1000)
    app.find("catalogue.cancel").click()
    server.flowing.set()
    app.settle()
    assert app.find("catalogue.ok").isEnabled() and app.session.run is before
    assert list(user_folder("downloads").iterdir()) == []


def test_a_preset_shows_the_terms_before_its_first_download_only(app, server, stand_ins):
    app.trigger("preset.chapter-6")
    assert server.asked == []
    assert CATALOGUE["ptb-train"].terms in app.answer("Download")
    run = app.session.run
    assert (run.settings, app.session.document.origin.suggested_epochs) == (PRESETS["chapter-6"].settings, 4)
    assert run.material.held_out_text.name == "ptb.valid.txt"
    app.trigger("preset.chapter-5")
    assert (len(streams_of(app.session.run)[0]), app.session.document.origin.suggested_epochs) == (1000, 100)
    assert server.asked == ["/ptb-train", "/ptb-valid"]


def test_offline_a_preset_takes_the_users_own_copy(app, server, data):
    server.offline = True
    app.trigger("preset.chapter-5")
    app.answer("Download")
    assert "internet connection" in app.answer("Use my own copy…")
    app.choose_file(data / "ptb.test.txt")
    assert "contents differ" in app.answer("Use my own copy…")
    app.choose_file(data / "ptb.train.txt")
    assert len(app.session.run.material.vocabulary) == 418
    assert is_cached(CATALOGUE["ptb-train"])


def test_chapter_6_needs_no_network_once_its_text_is_here(app, server, data):
    user_folder("downloads").mkdir()
    shutil.copy(data / "ptb.train.txt", user_folder("downloads"))
    app.trigger("preset.chapter-6")
    run = app.session.run
    assert (len(run.material.vocabulary), run.iterations_per_epoch, server.asked) == (10_000, 1327, [])
