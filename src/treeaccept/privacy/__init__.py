"""What is a secret or personal, and how it is hidden."""

from .key_names import is_personal_name, is_sensitive_name
from .masking import KnownSecrets, is_sensitive, mask, mask_credentials, mask_value, with_placeholders

__all__ = [
    "KnownSecrets",
    "is_personal_name",
    "is_sensitive",
    "is_sensitive_name",
    "mask",
    "mask_credentials",
    "mask_value",
    "with_placeholders",
]
