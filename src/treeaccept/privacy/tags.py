"""The tags that stand for hidden values."""

from zlib import crc32

from treeaccept.text.pattern import lazy

TAG_SOURCE = r"\[(?:secret|email|phone|card) [0-9a-f]{4}\]"
TAG = lazy(TAG_SOURCE)


def tag(kind: str, hidden: str) -> str:
    """The digest is enough to tell two values apart, and far too short to give one back."""
    if kind in ("phone", "card"):
        hidden = "".join(filter(str.isdigit, hidden))[-10:]  # one number, however it is spelled or prefixed
    elif kind == "email":
        hidden = hidden.lower()
    return f"[{kind} {crc32(hidden.encode(errors='replace')) & 0xFFFF:04x}]"
