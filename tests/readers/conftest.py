import pytest

from lstmgui.kinds.text.kind import TextReading
from lstmgui.readers.source import open_source
from tests.support import read_as_text


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, then open and read it as the app does."""

    def read(content, tokenizer="auto", vocabulary=None, **reading):
        path = tmp_path / "text.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_as_text(open_source(path), TextReading(tokenizer=tokenizer, **reading), vocabulary)

    return read


@pytest.fixture(scope="session")
def tokens():
    return lambda corpus: [corpus.vocabulary[token_id] for token_id in corpus.ids]
