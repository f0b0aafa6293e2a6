"""Finding a project's result files."""

import os
import re
from collections.abc import Sequence
from glob import glob
from pathlib import Path

from treeaccept.errors import refuse
from treeaccept.logs.source import Source, filesystem_of
from treeaccept.paths import AnyPath, label, visible_files
from treeaccept.settings import RUNS, Config
from treeaccept.text.printable import one_line


def named_results(results: Sequence[AnyPath], root: Path, config: Config) -> list[Path | str]:
    """Paths, and the URLs of remote storage."""
    if results:
        return [_path_or_url(os.fspath(name), Path()) for name in results]
    named, runs = [_path_or_url(name, root) for name in config.results], root / config.out / RUNS
    if config.results != Config().results or Path(named[0]).exists():
        return [*named, runs] if runs.is_dir() else named
    if runs.is_dir() and visible_files(runs):
        return [runs]
    mend = "name your log, set `results` in treeaccept.yaml, or record turns with `treeaccept drive`"
    if (root / config.journeys).is_dir():
        mend = f"put the runs of your journeys in {label(runs, root)}, or {mend}"
    raise refuse(name_of_results(named[0], root), None, f"does not exist, so there are no results; {mend}")


def _path_or_url(name: str, root: Path) -> Path | str:
    name = name.removeprefix("file://")
    return name if re.match(r"[\w+]{2,}(::\w+)*://", name) else root / name


def name_of_results(name: Path | str, root: Path) -> str:
    return label(name, root) if isinstance(name, Path) else one_line(re.sub(r"(?<=://)[^/]*@|\?.*=.*", "", name))


def local_files(named: Sequence[Path | str]) -> list[Path]:
    """Each once, however often it is named."""
    paths = (name for name in named if isinstance(name, Path))
    files = (file for path in paths for file in _files_at(path))
    return list({file.resolve(): file for file in files}.values())


def _files_at(path: Path) -> list[Path]:
    if path.is_dir():
        return visible_files(path)
    is_pattern = "*" in str(path) and not path.exists()  # for shells that expand no `*`
    if is_pattern and (matches := sorted(glob(str(path)))):
        return [file for match in matches for file in _files_at(Path(match))]
    return [path]


def sources_of(files: Sequence[Path], named: Sequence[Path | str], root: Path) -> list[Source]:
    """The local files, and those at the URLs among `named`."""
    asked_for = set(named)
    sources = [
        Source(os.path.abspath(f), label(f, root), f.stat().st_size if f.is_file() else 0, is_asked_for=f in asked_for)
        for f in files
    ]
    sources += dict.fromkeys(found for url in named if isinstance(url, str) for found in _remote(url, root))
    beside = tuple(source for source in sources if source.size)  # a pipe has no size, and can be read only once
    return [source._replace(beside=beside) for source in sources] if len(beside) > 1 else sources


def _remote(url: str, root: Path) -> list[Source]:
    shown = name_of_results(url, root)
    system, path = filesystem_of(url, shown)
    try:
        if "*" not in path and system.isfile(path):
            return [Source(url, shown, system.size(path) or 0, is_asked_for=True)]
        found = system.glob(path, detail=True) if "*" in path else system.find(path, detail=True)
    except Exception as error:  # each kind of storage has errors of its own
        raise refuse(
            shown, None, f"cannot be listed ({type(error).__name__}); check the URL and its credentials"
        ) from None
    visible = {
        name: info for name, info in found.items() if info["type"] == "file" and "/." not in name.removeprefix(path)
    }
    if not visible:
        raise refuse(shown, None, "has no files; check the URL")
    urls = {system.unstrip_protocol(name): info["size"] or 0 for name, info in sorted(visible.items())}
    return [Source(name, name_of_results(name, root), size) for name, size in urls.items()]
