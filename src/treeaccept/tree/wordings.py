"""A file of paraphrase families, added to its scenario."""

from treeaccept.errors import suggest
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import FAMILIES, Wording, Wordings, family_name


def add_wordings(document: Document, scenarios: dict[str, Scenario], all_trees_loaded: bool) -> None:
    """Wordings for an unknown scenario are a fault only if `scenarios` are all that there are."""
    written = convert(document, Wordings)
    name = written.scenario or (next(iter(scenarios)) if len(scenarios) == 1 else None)
    if name is None or name not in scenarios:
        if all_trees_loaded:
            fault = f"unknown scenario `{name}`" if name else "the file has no `scenario`"
            document.fault(document.line("scenario"), f"{fault}; {suggest(name or '', scenarios)}")
        return
    scenario = scenarios[name]
    for key, families in (written.wordings or {}).items():
        target = "->".join(part.strip() for part in key.split("->"))
        if target not in scenario.lines:
            first, _, node = target.partition("->")
            is_again = first == node and node in scenario.tree.nodes
            mend = f"give `{node}` an `again` in the tree" if is_again else suggest(key, scenario.lines)
            document.fault(document.line("wordings", key), f"`{name}` has no node or edge `{key}`; {mend}")
            continue
        source = scenario.edges[target].source if target in scenario.edges else None
        for family, texts in (families or {}).items():
            if near := _misspelt(family_name(family)):
                document.fault(
                    document.line("wordings", key, family), f"the family `{family}` is all but `{near}`; mend it"
                )
            for place, text in enumerate(texts or ()):
                line = document.line("wordings", key, family, place)
                scenario.wordings.append(
                    Wording(name, source, scenario.node_of(target), family_name(family), text, document.path, line)
                )


def _misspelt(family: str) -> str | None:
    if family.startswith(FAMILIES):
        return None
    from difflib import get_close_matches

    return next(iter(get_close_matches(family, FAMILIES, n=1, cutoff=0.88)), None)
