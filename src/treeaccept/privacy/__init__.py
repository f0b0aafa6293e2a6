"""What is a secret or personal, and how it is hidden."""

from .masking import KnownSecrets, is_sensitive, mask, mask_credentials, mask_value
from .names import is_sensitive_name

__all__ = ["KnownSecrets", "is_sensitive", "is_sensitive_name", "mask", "mask_credentials", "mask_value"]
