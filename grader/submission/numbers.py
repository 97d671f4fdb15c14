"""Numbers as people type them."""

import math
import re

from msgspec import Struct


class Number(Struct, frozen=True):
    value: float  # a percentage is already divided by 100
    decimals: int | None  # decimal places of `value` that were typed; None for a fraction
    unit: str = ""
    percent: bool = False
    maybe_thousands: bool = False  # "1,250" was read as 1.25, but could mean 1250


_LONGEST = 100
_DASHES = str.maketrans("−–", "--")
_DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_NUMBER = re.compile(
    rf"""[≈~=\s]*
    (?P<sign>[-+]?)\s*
    (?P<digits>{_DECIMAL})
    (?: e(?P<exponent>[-+]?\d{{1,3}}) | \s*/\s*(?P<divisor>{_DECIMAL}) )?
    \s*(?: (?P<percent>%) | (?P<unit>[^\W\d_]+) )?
    \.?""",
    re.VERBOSE,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def read_number(text: str) -> Number | None:
    """The one finite number that `text` states, or None. A comma is a decimal comma."""
    text = text.strip().lower().translate(_DASHES)
    match = _NUMBER.fullmatch(text) if len(text) <= _LONGEST else None
    if match is None or (match["unit"] and not match["unit"].isalpha()):  # ½ counts as \w
        return None
    digits = match["digits"].replace(",", ".")
    # Shifting the exponent keeps 64.3% exactly equal to 0.643, which a division would not.
    exponent = int(match["exponent"] or 0) - (2 if match["percent"] else 0)
    divisor = float((match["divisor"] or "1").replace(",", "."))
    value = float(f"{match['sign']}{digits}e{exponent}") / divisor if divisor else math.nan
    if not math.isfinite(value):
        return None
    return Number(
        value=value,
        decimals=None if match["divisor"] else max(0, len(digits.partition(".")[2]) - exponent),
        unit=match["unit"] or "",
        percent=bool(match["percent"]),
        maybe_thousands=bool(_THOUSANDS.fullmatch(match["digits"])),
    )
