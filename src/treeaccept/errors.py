"""Bad input, told as `path:line: what, and the mend`."""

from collections.abc import Iterable
from typing import NamedTuple

TOO_DEEP = "is nested too deep; flatten it to 100 levels or fewer"


class Problem(NamedTuple):
    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return f"{place}: {self.message}"


class InputError(Exception):
    """The input cannot be judged. `problems` holds every fault that was found."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def refuse(path: str, line: int | None, message: str) -> InputError:
    return InputError(Problem(path, line, message))


def unreadable(path: str, error: OSError, mend: str = "check the path") -> InputError:
    return refuse(path, None, f"cannot be read ({error.strerror or type(error).__name__}); {mend}")


def suggest(name: str, known: Iterable[str]) -> str:
    """The mend for an unknown name: the nearest known one, else the choices."""
    from difflib import get_close_matches

    names = {choice.casefold(): choice for choice in known}
    if nearest := get_close_matches(name[:200].casefold(), names, n=1):
        return f"did you mean `{names[nearest[0]]}`?"
    choices = list(names.values())
    if not choices:
        return "remove it"
    return "use one of " + ", ".join(choices[:15]) + (", …" if choices[15:] else "")
