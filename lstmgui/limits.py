"""The largest inputs the app takes. docs/limits.md states them."""

MAX_TEXT_BYTES = 256 * 2**20
MAX_TEXT_FILES = 10_000  # in a folder or an archive
ENTRIES_PER_TEXT = 5  # a folder may hold that many times as many entries of any kind
MAX_LINES = 1_000_000  # where each is an example
MAX_LINE_TOKENS = 999  # and its end: the largest T
MAX_VOCABULARY = 100_000
MAX_SIZES = {"N": 4096, "T": 1000, "E": 4096, "H": 4096, "layers": 4}
MAX_PAIRS = 1_000_000
MAX_PAIR_TOKENS = 500  # in a question, and in an answer
MAX_LABELS = 200
MAX_RECORDING_SECONDS = 60
MAX_SOUND_HOURS = 5  # in all the recordings, without the silence at their ends
MAX_BEAM = 100
MAX_GENERATED_TOKENS = 100_000
MAX_GENERATED_LINES = 10_000
MAX_PASSAGE_TOKENS = 2_000
MAX_OWN_TOKENS = 200  # typed into Step, or given to trace --text
MAX_COPIED_CELLS = 500_000  # of a table
MAX_GIF_PIXELS = 400_000_000  # in all its frames, which are held in memory at a byte each
MOST_RUNS = 4  # in a comparison
MAX_TABLE_ROWS = 2_000_000
MAX_TABLE_COLUMNS = 1_000
MAX_TABLE_CELLS = 30_000_000
MAX_SERIES_COLUMNS = 32  # that a model reads
MAX_FORECAST_STEPS = 10_000
MAX_WORKBOOK_BYTES = 256 * 2**20  # unpacked
