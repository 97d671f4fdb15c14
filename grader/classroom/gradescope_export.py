"""The file in a Gradescope export that says who handed in each numbered folder, and when."""

import re
from datetime import datetime
from typing import Literal

import msgspec
import yaml

from grader.core.errors import GraderError

METADATA = "submission_metadata.yml"


class Submitter(msgspec.Struct, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class Record(msgspec.Struct, rename=":{}".format):
    submitters: list[Submitter] | Literal["", "null", "~"] = ""
    created_at: str = ""

    @property
    def people(self) -> list[Submitter]:
        return self.submitters if isinstance(self.submitters, list) else []

    @property
    def time(self) -> datetime | None:
        try:  # Ruby puts a space before the time zone
            return datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", self.created_at))
        except ValueError:
            return None


def read_metadata(data: bytes) -> dict[str, Record]:
    """Records by folder name."""
    try:
        # The base loader leaves an id such as 007 as text, and ignores Ruby's tags.
        return msgspec.convert(yaml.load(data, yaml.CBaseLoader), dict[str, Record])
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise GraderError(
            f"{METADATA} is not as Gradescope writes it ({error}). Export the submissions again."
        ) from None
