"""Where the kit's own files are, and what it calls those that it makes."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the templates and the course inside the package; a checkout has them beside it.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
TEMPLATES = BUNDLED / "templates"
WEB = BUNDLED / "web"

STATE_FOLDER = ".grader"
ANSWERS_FILE = "answers.yaml"
HANDOUT_FILE = "practice.json"
SITE_FILE = "site.json"
SITE_TEMPLATES = "templates"  # compiled, beside that
ENGINE_INSTALLER = "_newest_engine.py"
SHEETS_FILE = "engine/sheets.json"  # in a whole class's handout
# Beside one for each exercise.
GRADEBOOK_COLUMNS = ("student", "name", "email", "score", "max_score", "status", "late", "note")


def files_under(folder: Path) -> dict[str, bytes]:
    paths = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        inside.as_posix(): path.read_bytes()
        for inside, path in paths.items()
        if not any(part.startswith((".", "__pycache__")) for part in inside.parts)
    }


def engine_sources() -> dict[str, bytes]:
    """The grader's own code, with no course in it."""
    return {
        f"grader/{name}": data
        for name, data in files_under(PACKAGE).items()
        if name.endswith(".py") and not name.startswith("bundled/")
    }
