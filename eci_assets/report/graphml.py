"""The causal graphs of all documents as one GraphML file."""

from collections.abc import Iterable
from pathlib import Path

import networkx

from eci_assets.lake.table import Row
from eci_assets.report.characters import Cleaner


def write_graphml(path: Path, links: Iterable[Row]) -> list[str]:
    """An inferred edge joins two events, and a stated one two phrases of a sentence."""
    graph = networkx.DiGraph()
    clean = Cleaner()
    names: dict[tuple[object, ...], str] = {}

    def present(**values: object) -> Row:
        given = {name: value for name, value in values.items() if value is not None}
        return {name: clean(value) if isinstance(value, str) else value for name, value in given.items()}

    def node(link: Row, end: str, **more: object) -> str:
        kind = "event" if link["kind"] == "inferred" else "phrase"
        story_id, index, text = link["story_id"], link[f"{end}_idx"], link[end]
        name = names.setdefault((story_id, kind, index, text if kind == "phrase" else None), f"n{len(names)}")
        graph.add_node(name, **present(label=text, kind=kind, story_id=story_id, event_idx=index, **more))
        return name

    for link in links:
        if link["kind"] == "stated" or link["is_cause"]:
            ends = node(link, "cause", recurring_cause=link["recurring_cause"]), node(link, "effect")
            graph.add_edge(*ends, **present(kind=link["kind"], probability=link["probability"], signal=link["signal"]))
    networkx.write_graphml(graph, path, named_key_ids=True)
    return clean.notes
