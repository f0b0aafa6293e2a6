"""The same six checks in pydantic-evals, in its fastest way. Its last line is how many turns failed.

Logfire is not installed, so nothing is sent anywhere.
"""

import dataclasses
import sys

from peer_bare import passes, turns_with_dues
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Evaluator, EvaluatorContext


@dataclasses.dataclass
class SixChecks(Evaluator):
    async def evaluate(self, ctx: EvaluatorContext) -> bool:
        return passes(ctx.output, ctx.expected_output)


async def replay(turn):
    return turn


recorded = enumerate(turns_with_dues(sys.argv[1]))
cases = [Case(name=str(number), inputs=turn, expected_output=due) for number, (turn, due) in recorded]
dataset = Dataset(name="turns", cases=cases, evaluators=[SixChecks()])
report = dataset.evaluate_sync(replay, max_concurrency=1, progress=False)
failures = [case for case in report.cases if not all(result.value for result in case.assertions.values())]
dataclasses.replace(report, cases=failures).print(include_durations=False, include_averages=False)
print(len(failures))
