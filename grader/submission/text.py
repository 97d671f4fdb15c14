"""Bytes and file names as text that can be shown."""


def decode(data: bytes) -> str | None:
    """The text of a file as an editor or a spreadsheet saved it, or None if it is not text."""
    from charset_normalizer import from_bytes  # slow to import, and code alone never needs it

    # Digits and symbols look like noise to its scoring, which takes a UTF-8 minus sign for three
    # cp1252 letters. So nothing is ruled out as noise, and cp1252 comes last.
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    return None if match is None else str(match)


def printable(name: str) -> str:
    """A file name without control characters, or the surrogates that stand for stray bytes."""
    if name.isprintable():
        return name
    return "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in name)
