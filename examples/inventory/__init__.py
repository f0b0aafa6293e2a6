"""A small inventory assistant with faults that can be switched on."""

from .assistant import Assistant
from .faults import Fault

__all__ = ["Assistant", "Fault", "answer"]

answer = Assistant()  # a healthy one, for callers that want `module:function`
