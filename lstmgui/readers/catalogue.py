"""Well-known texts, downloaded on request from addresses that never change."""

import hashlib
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from lstmgui.errors import UserError
from lstmgui.i18n import mark, tr
from lstmgui.locations import user_folder
from lstmgui.progress import Report, unwatched

TIMEOUT = 10.0  # seconds of silence before a download is given up

_CHUNK = 2**14


@dataclass(frozen=True)
class Download:
    title: str
    terms: str
    size: int  # bytes
    file_name: str
    address: str
    sha256: str


_HOST = "https://raw.githubusercontent.com"
_PTB = f"{_HOST}/tomsercu/lstm/3b312e3601f5af0d9eb46e99e65e1ddd587a8a05"
_AOZORA = f"{_HOST}/aozorahack/aozorabunko_text/0984f7dc18a2270bdfd2ff99bf14fd1b3ebb4f65"
_BOOK = f"{_HOST}/oreilly-japan/deep-learning-from-scratch-2/842ae31c2bb070f5116275606ed90396626a2c17"
_BOOK_TERMS = mark("From the book's repository, under the MIT licence.")
_PTB_TERMS = mark(
    "Wall Street Journal text from the LDC, as Mikolov prepared it. For research use; do not pass it on."
)
_AOZORA_TERMS = mark("In the public domain. Aozora Bunko's edition.")

CATALOGUE = {
    "ptb-train": Download(
        mark("Penn Treebank, training part"),
        _PTB_TERMS,
        5_101_618,
        "ptb.train.txt",
        f"{_PTB}/data/ptb.train.txt",
        "fcea919f6cf83f35d4d00c6cbf08040d13d4155226340912e2fef9c9c4102cbf",
    ),
    "ptb-valid": Download(
        mark("Penn Treebank, validation part"),
        _PTB_TERMS,
        399_782,
        "ptb.valid.txt",
        f"{_PTB}/data/ptb.valid.txt",
        "c9fe6985fe0d4ccb578183407d7668fc6066c20700cb4cf87d8ff1cc34df1bf2",
    ),
    "ptb-test": Download(
        mark("Penn Treebank, test part"),
        _PTB_TERMS,
        449_945,
        "ptb.test.txt",
        f"{_PTB}/data/ptb.test.txt",
        "dd65dff31e70846b2a6030a87482edcd5d199130cdcfa1f3dccbb033728deee0",
    ),
    "shakespeare": Download(
        mark("Tiny Shakespeare"),
        mark("In the public domain."),
        1_115_394,
        "tinyshakespeare.txt",
        f"{_HOST}/karpathy/char-rnn/6f9487a6fe5b420b7ca9afb0d7c078e37c1d1b4e/data/tinyshakespeare/input.txt",
        "86c4e6aa9db7c042ec79f339dcb96d42b0075e16b8fc2e86bf0ca57e2dc565ed",
    ),
    "alice": Download(
        mark("Alice's Adventures in Wonderland"),
        mark("In the public domain. Project Gutenberg's edition, with its licence at the end."),
        173_595,
        "alice_11-0.txt",
        f"{_HOST}/GITenberg/Alice-s-Adventures-in-Wonderland_11/"
        "7f18748e114b994d5d9454d5793581bc0b9cf9d7/11-0.txt",
        "49a0b2726606e1290ac03a63978fa1dd1bd38a8d805704d98265f393533ea094",
    ),
    "names": Download(
        mark("First names, one to a line"),
        mark("From US Social Security records, by way of a repository under the MIT licence."),
        228_145,
        "names.txt",
        f"{_HOST}/karpathy/makemore/988aa59e4d8fefa526d06f3b453ad116258398d4/names.txt",
        "0a30b5557f192f32ab962680889aac5f6fda0f4cecf40a6d0b5694f58ea8cc4d",
    ),
    "merosu": Download(
        mark("Run, Melos! by Osamu Dazai (Japanese)"),
        _AOZORA_TERMS,
        21_563,
        "hashire_merosu.txt",
        f"{_AOZORA}/cards/000035/files/1567_ruby_4948/1567_ruby_4948.txt",
        "03def0d5f4322d1cf1bb812a7cca4e490464cb95090182a34a6e2665dde22ba7",
    ),
    "ginga": Download(
        mark("Night on the Galactic Railroad by Kenji Miyazawa (Japanese)"),
        _AOZORA_TERMS,
        110_192,
        "gingatetsudono_yoru.txt",
        f"{_AOZORA}/cards/000081/files/43737_ruby_19028/43737_ruby_19028.txt",
        "9fc623ea25df59c2929318215c5528a38c45abb4e130e3c1f0848b62d2e3c215",
    ),
    "bocchan": Download(
        mark("Botchan by Natsume Sōseki (Japanese)"),
        _AOZORA_TERMS,
        209_990,
        "bocchan.txt",
        f"{_AOZORA}/cards/000148/files/752_ruby_2438/752_ruby_2438.txt",
        "8b1087162da44dbf54705c15f5ba62c7c07db86bb6f38caacd4f5beb62e4618b",
    ),
    "addition": Download(
        mark("The book's sums (pairs)"),
        _BOOK_TERMS,
        650_000,
        "addition.txt",
        f"{_BOOK}/dataset/addition.txt",
        "34e0746f5014c11311c9452ee9050bf14e38eca44ec4aaf4d81eba2b38674009",
    ),
    "dates": Download(
        mark("The book's dates (pairs)"),
        _BOOK_TERMS,
        2_050_000,
        "date.txt",
        f"{_BOOK}/dataset/date.txt",
        "62e66a301ce8537868e725512d2a45663fc366526b7e42028cb703bda2b1c79a",
    ),
    "seattle": Download(
        mark("Seattle's daily weather, 2012 to 2015 (series)"),
        mark("In the public domain. NOAA's records, by way of the Vega datasets."),
        48_219,
        "seattle-weather.csv",
        f"{_HOST}/vega/vega-datasets/cad85578e232704bb0453544742440038038c6a2/data/seattle-weather.csv",
        "0845078a290b48e3149ab8639966824110a251db4e06fc144c06ebb534af23be",
    ),
}


def cached_path(entry: Download) -> Path:
    return user_folder("downloads") / entry.file_name


def is_cached(entry: Download) -> bool:
    """Whether `fetch` would need no network."""
    path = cached_path(entry)
    try:
        return (
            path.stat().st_size == entry.size
            and hashlib.sha256(path.read_bytes()).hexdigest() == entry.sha256
        )
    except OSError:
        return False


class _Progress:
    """The progress bar that pooch expects, passed on to a Report."""

    total = 0  # pooch sets this to the size on the wire, which compression makes smaller

    def __init__(self, size: int, report: Report) -> None:
        self._size, self._report, self._received = size, report, 0

    def update(self, count: int) -> None:
        self._received += count
        self._report(min(1.0, self._received / self._size))

    def reset(self) -> None:
        pass

    def close(self) -> None:
        pass


def fetch(entry: Download, report: Report = unwatched) -> Path:
    """The entry's file, downloaded unless it is here already. A failure leaves nothing behind."""
    import pooch

    report(0.0)
    path = cached_path(entry)
    pooch.get_logger().setLevel(logging.WARNING)
    progress = _Progress(entry.size, report)
    downloader = pooch.HTTPDownloader(progressbar=progress, chunk_size=_CHUNK, timeout=TIMEOUT)
    try:
        pooch.retrieve(entry.address, f"sha256:{entry.sha256}", path.name, path.parent, downloader=downloader)
    except (OSError, ValueError) as error:  # those of requests are OSErrors
        raise UserError(_explain(error, entry)) from None
    report(1.0)
    return path


def _explain(error: Exception, entry: Download) -> str:
    from requests import exceptions
    from urllib3.exceptions import LocationValueError

    name = entry.file_name
    match error:
        case exceptions.HTTPError(response=response) if response is not None and response.status_code != 407:
            return tr(
                "The server would not send {name} (HTTP {status}). "
                "Try again later, or open a copy of your own.",
                name=name,
                status=response.status_code,
            )
        case exceptions.HTTPError() | exceptions.ProxyError():
            # Its own words are not shown: they may hold the proxy's password.
            status = re.search(r"Tunnel connection failed: (\d+)|^(407) ", str(error))
            return tr(
                "{name} could not be downloaded: the proxy {problem}. "
                "Check HTTPS_PROXY or the system's proxy settings, with any user name and password.",
                name=name,
                problem=tr("refused (HTTP {status})", status=status[1] or status[2])
                if status
                else tr("cannot be reached"),
            )
        case exceptions.InvalidURL() | exceptions.InvalidSchema() | LocationValueError():  # ours are sound
            return tr(
                "{name} could not be downloaded: the proxy's address cannot be used. "
                "Set HTTPS_PROXY to one such as http://proxy:8080.",
                name=name,
            )
        case exceptions.SSLError():
            reason = re.search(r"\[(?:SSL|X509)[^]]*\] (.+?) \(_ssl", str(error))
            return tr(
                "{name} could not be downloaded: no secure connection could be made ({reason}). "
                "If this network inspects TLS, name its certificate file in REQUESTS_CA_BUNDLE. "
                "Check the computer's clock too.",
                name=name,
                reason=reason[1] if reason else "TLS",
            )
        case exceptions.ChunkedEncodingError() | exceptions.ContentDecodingError():
            return tr("The download of {name} was cut off. Try again.", name=name)
        case exceptions.RequestException():
            return tr(
                "{name} could not be downloaded: the server does not answer. "
                "Check your internet connection, or choose a built-in corpus, which works offline.",
                name=name,
            )
        case OSError(strerror=None):  # requests' own, about a file that REQUESTS_CA_BUNDLE names
            return tr("{name} could not be downloaded: {reason}", name=name, reason=error)
        case OSError():
            return tr(
                "{name} could not be stored in {folder} ({reason}). "
                "Check the folder's space and permissions.",
                name=name,
                folder=cached_path(entry).parent,
                reason=error.strerror,
            )
    return tr(
        "What arrived is not {name}: its hash differs, so it was discarded. "
        "If this network has a sign-in page, sign in and try again.",
        name=name,
    )
