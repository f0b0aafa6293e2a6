"""Whether the ids, amounts, dates and times of an answer or a call come from what the assistant was told."""

from .answers import Answers, Unsourced
from .arguments import invented_id
from .claims import may_state_values
from .sources import Sources

__all__ = ["Answers", "Sources", "Unsourced", "invented_id", "may_state_values"]
