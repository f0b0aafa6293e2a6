"""What the files that people write have in common."""

from typing import Annotated, Any

from msgspec import Meta, Struct

FORMAT = 1

Text = Annotated[str, Meta(min_length=1)]
Texts = Annotated[tuple[Text, ...], Meta(extra_json_schema={"type": ["array", "string"]})]
Json = Annotated[Any, Meta(title="A JSON value")]  # unlike in `Any`, a bare number, boolean or null is one


class Authored(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass
