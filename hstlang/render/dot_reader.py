"""Reads back the plan that a DOT file carries."""

import json
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from typing import Any

import pygraphviz

from hstlang.diagnostics import Source, Span, fault
from hstlang.hierarchy import ROOT, Plan
from hstlang.hierarchy.loading import damaged, from_data, not_ours
from hstlang.render.native import errors_muted
from hstlang.render.words import SIGNATURE


def from_dot(source: Source) -> Plan:
    text, signature = source.text.strip(), f"// {SIGNATURE}"
    if not (text.startswith(signature[: len(text)]) or "hst_plan" in text):
        raise not_ours(source)
    if not text.endswith("\n}"):
        end = Span(source, source.text.rstrip().count("\n") + 1, 1)
        raise fault("this DOT file is cut short", end, "Run its spec again to write it afresh.")
    try:
        with errors_muted():
            graph = pygraphviz.AGraph(string=text)
        return from_data(_data(graph), source)
    except pygraphviz.DotError:
        raise damaged(source, "Graphviz cannot parse it") from None
    except CycleError:
        raise damaged(source, "its edges go round in a cycle") from None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise damaged(source, "a node or the graph lacks its `hst` data") from None


def _data(graph: pygraphviz.AGraph) -> dict[str, Any]:
    fields = {node: _decoded(node.attr["hst"]) for node in graph.nodes()}
    order = TopologicalSorter({node: graph.successors(node) for node in fields}).static_order()
    position = {node: number for number, node in enumerate(fields)}
    depth: dict[str, int] = {}
    for node in order:
        depth[node] = 1 + max((depth[earlier] for earlier in graph.successors(node)), default=0)
    steps = defaultdict(list)
    for node in sorted(fields, key=lambda node: (depth[node], position[node])):
        if (step := fields[node])["id"] != ROOT:
            step["after"] = [fields[earlier]["id"] for earlier in graph.successors(node)]
            steps[step.get("title", "")].append(step)
    hierarchies = [
        {**root, "traces": 0, "subtasks": [{"id": ROOT}, *steps.pop(root.get("title", ""), [])]}
        for root in fields.values()
        if root["id"] == ROOT
    ]
    if steps or not hierarchies:
        raise KeyError(ROOT)
    plan = _decoded(graph.graph_attr["hst_plan"])
    layout = [graph.graph_attr[f"hst_row_{row}"] for row in range(plan.pop("rows"))]
    return {**plan, "variables": [], "layout": layout, "hierarchies": hierarchies}


def _decoded(text: str) -> Any:
    return json.loads(text.replace("'", '"'))
