"""The HTML report of a run."""

from treeaccept.reports.html.chats import Chats
from treeaccept.reports.html.overview import overview
from treeaccept.reports.html.page import is_ours, page
from treeaccept.reports.html.scenarios import scenario_data
from treeaccept.reports.words import spoken
from treeaccept.verdict.judgement import Judgement

__all__ = ["is_ours", "render"]


def render(judgement: Judgement) -> bytes:
    chats = Chats()
    scenarios = [scenario_data(judged, chats) for judged in judgement.scenarios]
    title = f"Scenario acceptance: {spoken(judgement.matrix.verdict)}"
    data = {"scenarios": scenarios, "first": judgement.tasks[0].scenario if judgement.tasks else None, **chats.tables()}
    return page(title, overview(judgement, scenarios), data, ("cells", "grid", "tree", "filters", "row", "matrix"))
