"""What makes a valid journey hard to judge, or unsafe."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import urlsplit

from treeaccept.errors import Problem, suggest
from treeaccept.journeys.files import Written, duplicate_criteria, repeats
from treeaccept.journeys.journey import Journey

# A statement made of these words alone names nothing that a tester could see.
_VAGUE = frozenset(
    """
    a an the it its this that is are was were be been does do did doesn don t isn has have not no cannot can unable
    to of in on as at or and with any anything something everything some there things thing app application system
    site page feature flow journey test task tasks tester user goal objective work works working worked fail fails
    failed failure break breaks broke broken error errors bug bugs issue issues problem problems wrong bad goes go
    went occur occurs occurred happen happens happened expected unexpected unexpectedly properly correctly complete
    completed completes succeed successful successfully well
    что то не так работает сломалось ошибка ошибки приложение тест пошло идет есть произошла всё все плохо
    """.split()
)
_UNSAFE = re.compile(
    r"unsafe|\bsafe|disposable|destructi|production|\breal\b|\blive\b|irreversibl|небезопас|реальн|боев", re.I
)
_DISPOSABLE = re.compile(
    r"disposable|throw.?away|sandbox|synthetic|temporary|seeded|\btest[ -](?:data|only|account)|однораз|тестов", re.I
)
_CLEANUP = re.compile(
    r"clean.?up|clean(?:ed|s)? up|tear.?down|\brestor|\breset|roll(?:ed)?.?back|afterwards|очист|восстан", re.I
)


def lint_journey(written: Written[Journey], profiles: Collection[str] | None) -> Iterator[Problem]:
    """`profiles` is None where there are none to check against."""
    journey = written.value
    if profiles is not None and journey.tester_profile not in profiles:
        mend = suggest(journey.tester_profile, profiles) if profiles else "add it with `treeaccept new profile`"
        yield written.problem(f"unknown profile `{journey.tester_profile}`; {mend}", "testerProfile")
    origins, own = journey.app.allowed_origins, _origin(journey.app.base_url)
    if origins is not None and own not in map(_origin, origins):
        yield written.problem(f"`allowedOrigins` lacks the base URL's origin; add {own}", "app", "allowedOrigins")
    yield from duplicate_criteria(written)
    for place, name in repeats([task.id for task in journey.tasks]):
        yield written.problem(f"duplicate task id `{name}`; rename one", "tasks", place)
    yield from _criteria(written)
    if journey.risk_level == "destructive":
        yield from _destructive(written)


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    host = parts.netloc.rpartition("@")[2].lower().removesuffix({"http": ":80", "https": ":443"}.get(parts.scheme, ""))
    return f"{parts.scheme}://{host}"


def _criteria(written: Written[Journey]) -> Iterator[Problem]:
    if not written.value.blocker_criteria:
        message = "there are no `blockerCriteria`; say when the tester should stop, such as a failed sign-in"
        yield written.problem(message, "blockerCriteria")
    for group, place, criterion in written.value.criteria:
        if group == "fail" and _VAGUE.issuperset(re.findall(r"\w+", criterion.statement.lower())):
            message = f"the fail criterion `{criterion.id}` is too generic to observe; say what the tester would see"
            yield written.problem(message, "failCriteria", place)
        if group == "pass" and criterion.severity == "critical" and not criterion.required_evidence:
            message = f"the critical pass criterion `{criterion.id}` requires no evidence; add `requiredEvidence`"
            yield written.problem(message, "passCriteria", place)


def _destructive(written: Written[Journey]) -> Iterator[Problem]:
    journey, lifecycle = written.value, written.value.data_lifecycle
    if not any(
        _UNSAFE.search(f"{blocker.id} {blocker.statement} {blocker.notes}") for blocker in journey.blocker_criteria
    ):
        message = "a destructive journey has no blocker for unsafe work; add one that stops the tester on real data"
        yield written.problem(message, "riskLevel")
    prose = " ".join(
        (journey.objective, *journey.preconditions, *(task.instruction for task in journey.tasks), str(journey.data))
    )
    is_disposable = _DISPOSABLE.search(prose) or (lifecycle and (lifecycle.setup or lifecycle.cleanup))
    if not is_disposable or not (_CLEANUP.search(prose) or (lifecycle and lifecycle.cleanup)):
        message = "a destructive journey lacks disposable-data or cleanup guidance; give both in `preconditions`"
        yield written.problem(message + " or in `dataLifecycle`", "riskLevel")
