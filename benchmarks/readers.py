"""Each reader at a usual size and at ten times that, on the same conversations as each tool writes them."""

import csv
import gzip
import json
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import writers
from measure import TREEACCEPT, measure, show
from workload import conversations, write_lines, write_trees

TURNS = 3_000

LOGS = {
    "native.jsonl": writers.native,
    "native.jsonl.gz": writers.native,
    "native.json": lambda played: list(writers.native(played)),
    "openai.jsonl": writers.transcripts(writers.openai),
    "responses.jsonl": writers.transcripts(writers.responses),
    "anthropic.jsonl": writers.transcripts(writers.anthropic),
    "langchain.jsonl": writers.transcripts(writers.langchain),
    "pydantic-ai.jsonl": writers.transcripts(writers.pydantic_ai),
    "gemini.jsonl": writers.transcripts(writers.gemini),
    "bedrock.jsonl": writers.transcripts(writers.bedrock),
    "vercel.jsonl": writers.transcripts(writers.vercel),
    "sharegpt.jsonl": writers.transcripts(writers.sharegpt),
    "requests.jsonl": writers.each(writers.logged_requests),
    "langgraph.jsonl": writers.each(writers.langgraph),
    "adk.jsonl": lambda played: map(writers.adk, played),
    "tau2.json": lambda played: {"simulations": list(writers.transcripts(writers.openai)(played))},
    "promptfoo.json": writers.promptfoo_results,
    "deepeval.json": lambda played: [{"scenario": None, "turns": list(writers.deepeval(turns))} for turns in played],
    "inspect.json": lambda played: {"version": 2, "eval": {}, "samples": [writers.inspect(turns) for turns in played]},
    "inspect.eval": lambda played: map(writers.inspect, played),
    "rasa.jsonl": lambda played: ({"sender_id": t[0]["conversation"], "events": list(writers.rasa(t))} for t in played),
    "otel.jsonl": lambda played: map(writers.otel, played),
    "langsmith.jsonl": writers.each(writers.langsmith),
    "langfuse.jsonl": writers.each(writers.langfuse),
    "mlflow.jsonl": writers.each(writers.mlflow),
    "native.parquet": writers.native,
    "table.csv": writers.table,
    "table.xlsx": writers.table,
}


def write(file: Path, turns: int) -> float:
    """Gives the megabytes before compression; for a workbook, those of its CSV."""
    content = LOGS[file.name](conversations(turns))
    if file.suffix == ".json":
        file.write_text(json.dumps(content, indent=2))
    elif file.suffix in (".jsonl", ".gz"):
        write_lines(file, content)
    elif file.suffix in (".eval", ".parquet"):
        write_lines(file, content := list(content))
    else:
        with file.open("w", newline="") as lines:
            csv.writer(lines).writerows(content := list(content))
    megabytes = file.stat().st_size / 1e6
    if file.suffix == ".gz":
        file.write_bytes(gzip.compress(file.read_bytes()))
    elif file.suffix == ".eval":
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, sample in enumerate(content):
                archive.writestr(f"samples/{number}_epoch_1.json", json.dumps(sample))
    elif file.suffix == ".parquet":
        import pandas

        pandas.DataFrame(content).to_parquet(file)
    elif file.suffix == ".xlsx":
        from openpyxl import Workbook

        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in content:
            sheet.append(row)
        book.save(file)
    return megabytes


def timed(file: Path, turns: int):
    with ProcessPoolExecutor(1) as pool:  # a process starts with its parent's peak memory, so that must stay small
        megabytes = pool.submit(write, file, turns).result()
    run = measure([*TREEACCEPT, "run", file], file.parent, exits=[1])
    assert f"{turns:,} turns" in run.output, run.output[:500]
    file.unlink()
    return megabytes, run


def main(names: list[str]) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        write_trees(root := Path(folder))
        for name in names:
            (_, usual), (megabytes, large) = (timed(root / name, turns) for turns in (TURNS, 10 * TURNS))
            growth = (large.seconds / usual.seconds, large.megabytes / usual.megabytes)
            rows.append([name, megabytes, large.seconds, round(large.megabytes), *growth, large.seconds / megabytes])
    headers = ("log", "MB", "seconds", "peak MB", "time grew", "memory grew", "seconds a MB, to native")
    show(
        f"Readers, from {TURNS:,} to {10 * TURNS:,} turns",
        headers,
        [[*row[:-1], row[-1] / rows[0][-1]] for row in rows],
    )


if __name__ == "__main__":
    main(["native.jsonl", *(sys.argv[1:] or list(LOGS)[1:])])
