import pytest

from lstmgui.text.corpus import Reading, read_corpus
from lstmgui.text.source import open_source


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, then open and read it as the app does."""

    def read(content, tokenizer="auto", vocabulary=None, **reading):
        path = tmp_path / "text.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(open_source(path), Reading(tokenizer, **reading), vocabulary)

    return read


@pytest.fixture(scope="session")
def tokens():
    return lambda corpus: [corpus.vocabulary[token_id] for token_id in corpus.ids]
