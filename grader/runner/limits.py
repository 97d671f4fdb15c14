"""What a submission may use. Its seconds are spent computing or asleep, not waiting for a core."""

from typing import Annotated

from msgspec import Meta, Struct

_Seconds = Annotated[float, Meta(gt=0, le=86400)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    seconds_per_call: _Seconds = 2
    seconds_per_function: _Seconds = 30
    seconds_per_submission: _Seconds = 120
    memory_mb: Annotated[int, Meta(ge=64)] = 512
