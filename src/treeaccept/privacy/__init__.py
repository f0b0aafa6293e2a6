"""What is a secret or personal, and how it is hidden."""

from .known import KnownSecrets
from .masking import is_sensitive, mask, mask_credentials, mask_value

__all__ = ["KnownSecrets", "is_sensitive", "mask", "mask_credentials", "mask_value"]
