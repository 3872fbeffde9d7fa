"""What a classifier keeps of its data: the labels, and a vocabulary or each band's scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np

from lstmgui.data.codec import Codec, TokenCodec
from lstmgui.data.material import Material, TextName
from lstmgui.data.settings import Settings
from lstmgui.limits import MAX_LABELS
from lstmgui.nn.batch import Batch
from lstmgui.nn.functions import Array
from lstmgui.readers.sound import BANDS, HOP_SECONDS
from lstmgui.storage.layout import entries, stored_tokens, wrong

LEAST_SPREAD = 1.0  # decibels; a band that never varied in training must not be blown up later


@dataclass(frozen=True)
class TextLabelCodec(TokenCodec):
    labels: tuple[str, ...]

    @property
    def sizes(self) -> dict[str, int]:
        return super().sizes | {"C": len(self.labels)}

    @property
    def label_names(self) -> tuple[str, ...]:
        return self.labels

    def inputs(self, ids: Array) -> Array:
        return ids

    def entries(self, settings: Settings) -> dict[str, Any]:
        return super().entries(settings) | {"labels": list(self.labels)}

    def exported(self, settings: Settings) -> dict[str, Any]:
        return self.entries(settings) | _wiring(settings)

    def reads_like(self, other: Codec) -> bool:
        return other == self


@dataclass(frozen=True)
class SoundCodec(Codec):
    labels: tuple[str, ...]
    mean: tuple[float, ...]  # of each band over the training recordings, in decibels
    spread: tuple[float, ...]

    @classmethod
    def fitted(cls, labels: tuple[str, ...], frames: Array) -> "SoundCodec":
        mean = frames.mean(axis=0, dtype=np.float64)
        spread = np.maximum(frames.std(axis=0, dtype=np.float64), LEAST_SPREAD)
        return cls(labels, tuple(mean.tolist()), tuple(spread.tolist()))

    @property
    def sizes(self) -> dict[str, int]:
        return {"D": BANDS, "C": len(self.labels)}

    @property
    def label_names(self) -> tuple[str, ...]:
        return self.labels

    def input_names(self, inputs: Array) -> list[str]:
        """The time of each frame, in milliseconds."""
        return [str(round(1000 * HOP_SECONDS * t)) for t in range(len(inputs))]

    def inputs(self, frames: Array) -> Array:
        return (frames - np.array(self.mean, np.float32)) / np.array(self.spread, np.float32)

    def decibels(self, inputs: Array) -> Array:
        return inputs * np.array(self.spread) + np.array(self.mean)

    def entries(self, settings: Settings) -> dict[str, Any]:
        return {"labels": list(self.labels), "sound": {"mean": list(self.mean), "spread": list(self.spread)}}

    def exported(self, settings: Settings) -> dict[str, Any]:
        return self.entries(settings) | _wiring(settings)

    def reads_like(self, other: Codec) -> bool:
        return isinstance(other, SoundCodec) and other.labels == self.labels


LabelCodec = TextLabelCodec | SoundCodec


def label_codec(material: Material) -> LabelCodec:
    assert isinstance(material.codec, LabelCodec)
    return material.codec


def batch_of(codec: LabelCodec, sequences: Sequence[Array], targets: Array | None = None) -> Batch:
    """As long as the longest, with zeros after the others. Without `targets`, its loss means nothing."""
    lengths = np.array([len(sequence) for sequence in sequences])
    read = np.arange(lengths.max()) < lengths[:, None]
    steps = codec.inputs(np.concatenate(sequences))
    xs = np.zeros(read.shape + steps.shape[1:], steps.dtype)
    xs[read] = steps
    ts = np.zeros(len(sequences), np.int32) if targets is None else targets
    return Batch(xs, ts[:, None], np.ones((len(ts), 1), bool), {"read": read})


def _wiring(settings: Settings) -> dict[str, Any]:
    return {"bidirectional": settings.bidirectional, "pool": settings.pool, "T": settings.T}


_EACH_BAND = msgspec.Meta(min_length=BANDS, max_length=BANDS)


class SoundEntry(msgspec.Struct):
    mean: Annotated[tuple[Annotated[float, msgspec.Meta(ge=-1000, le=1000)], ...], _EACH_BAND]
    spread: Annotated[tuple[Annotated[float, msgspec.Meta(ge=LEAST_SPREAD, le=1000)], ...], _EACH_BAND]


class LabelEntries(msgspec.Struct):
    labels: Annotated[tuple[str, ...], msgspec.Meta(min_length=2, max_length=MAX_LABELS)]
    settings: Settings
    sound: SoundEntry | None = None


def stored_codec(description: Mapping[str, Any], texts: list[TextName]) -> LabelCodec:
    stored = entries(description, LabelEntries)
    if len(set(stored.labels)) < len(stored.labels):
        raise wrong("labels")
    if stored.settings.embedding:
        vocabulary, tokenizer = stored_tokens(description, texts)
        if vocabulary.unknown_id is None:
            raise wrong("vocabulary")
        return TextLabelCodec(vocabulary, tokenizer, stored.labels)
    if stored.sound is None:
        raise wrong("sound")
    return SoundCodec(stored.labels, stored.sound.mean, stored.sound.spread)
