"""`treeaccept.yaml`"""

from msgspec import field

from treeaccept.model.authored import FORMAT, Authored, Text, Texts

RUNS = "runs"  # the folder under `out` for the runs of journeys and packs
RUN, OBSERVATION = "run.json", "observation.json"
DRIVE_SUFFIX, PYTEST_FILE = ".drive.jsonl", "pytest.jsonl"  # the turn results that we write


class Slot(Authored):
    """The other names under which logs and answers keep a slot."""

    aliases: Texts = ()


class Config(Authored):
    """Default paths, and how to read the project's own logs."""

    format: int = FORMAT
    trees: Text | None = None
    families: Text | None = None
    journeys: Text = "journeys"
    profiles: Text = "profiles"
    packs: Text = "packs"
    results: Texts = ("reports/turns",)
    out: Text = "reports"
    read: dict[Text, Text] = field(default_factory=dict)
    slots: dict[Text, Slot] = field(default_factory=dict)
