"""What the preview and the Data page ask of a kind that is made of tokens."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from lstmgui.data.kind import Kind
from lstmgui.tokens.examples import Examples
from lstmgui.ui.kind_views import views_for

if TYPE_CHECKING:
    from lstmgui.ui.kinds.tokens.batch_view import BatchView


class TokenLayout(ABC):
    """How its tokens are grouped: as one stream, or as separate examples."""

    counted: str  # such as "{count} tokens" or "{count} lines"
    held_out_share: str  # the preview's name for holding out a share, such as "End of the text"

    def count(self, corpus: Any) -> int:
        assert isinstance(corpus, Examples)
        return corpus.count

    def held_out_count(self, dataset: Any) -> int:
        return len(dataset.held_out) if dataset.held_out is not None else 0

    @abstractmethod
    def batch_view(self) -> type["BatchView"]: ...


def token_layout(kind: Kind) -> TokenLayout:
    views = views_for(kind)
    assert isinstance(views, TokenLayout)
    return views
