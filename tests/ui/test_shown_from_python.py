import numpy as np

import lstmgui
from lstmgui.api import showing
from tests.support import TEXT


def test_a_shown_run_has_its_text_and_no_file_so_save_asks_where(app, tmp_path, monkeypatch):
    (tmp_path / "heron.txt").write_text(TEXT, encoding="utf-8")
    run = lstmgui.train(tmp_path / "heron.txt", H=4, iterations=3)
    monkeypatch.setattr(showing, "_start_window", lambda path: path)
    carrier = lstmgui.show(run)
    app.window.opener.open_path(carrier)
    app.settle()
    document = app.context.documents.current
    assert document.run.iteration == 3 and document.run.material.complete
    assert not carrier.exists() and not app.context.preferences.recent_files()

    app.trigger("save")
    app.choose_file(tmp_path / "kept.lstm")
    app.settle()
    np.testing.assert_equal(lstmgui.load(tmp_path / "kept.lstm").weights, run.weights)
