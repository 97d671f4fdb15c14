"""How much of a submission is read. Every limit is far above what real work needs."""

from grader.core.errors import SubmissionError

KB = 1000
MB = 1000 * KB

MAX_SOURCE_BYTES = 500 * KB  # one Python file, or the code cells of one notebook
MAX_NOTEBOOK_BYTES = 30 * MB  # plots are stored inside it
MAX_ANSWERS_BYTES = 200 * KB
MAX_CODE_BYTES = 5 * MB  # all the Python of one submission
MAX_INNER_ZIP_BYTES = 200 * MB  # a zip within a zip has to be held in memory
MAX_UNPACKED_BYTES = 300 * MB  # all that is read for one submission

MAX_FILES_READ = 500  # Python files, notebooks, answers files and zips
MAX_ANSWERS_FILES = 10
MAX_ENTRIES = 50_000  # files and folders of any kind, outside the skipped folders
MAX_FOLDER_DEPTH = 30
MAX_ZIP_DEPTH = 3
MAX_ZIP_INDEX_BYTES = 16 * MB  # about 100,000 names: room for a virtual environment
MAX_ANSWERS_DEPTH = 20

MAX_METADATA_BYTES = 500 * MB  # Gradescope's list holds every result of every attempt
MAX_ID_BYTES = 120


def in_words(size: int) -> str:
    return f"{size // MB} MB" if size >= MB else f"{size // KB} kB"


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise SubmissionError(
            f"{what} is larger than the limit of {in_words(limit)}. "
            "Leave out data and saved output."
        )


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise SubmissionError(
            f"The submission passes the limit of {limit:,} {things}. Hand in only your own work."
        )
