"""What the files that people write have in common."""

from typing import Annotated

from msgspec import Meta, Struct

FORMAT = 1

Text = Annotated[str, Meta(min_length=1)]
Texts = Annotated[tuple[Text, ...], Meta(extra={"one_or_many": True}, extra_json_schema={"type": ["array", "string"]})]


class Authored(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass
