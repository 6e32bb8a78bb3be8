"""Checks a stage against its method's inputs and settings class."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from attrs import fields_dict

from hstlang.diagnostics import Span, choose_from, either, suggest, unreadable
from hstlang.language import spec, values
from hstlang.language.file_scope import ARTICLES, FileScope
from hstlang.language.terms import Constant
from hstlang.language.world_scope import WorldScope
from hstlang.settings import METHODS, Method, OnTasks, fields
from hstlang.syntax import tree

Input = spec.World | spec.Stage | Path


def check_stage(node: tree.Stage, file: FileScope) -> spec.Stage | None:
    failures = file.failures
    if not (method := _method(node, file)):
        return None
    inputs = _inputs(node, method, file)
    worlds = {_world_of(given) for given in inputs}
    if len(worlds) > 1:
        origins = sorted(f"`{world.name}`" if world else "a file" for world in worlds)
        file.fail(f"these traces come from {either(origins, 'and')}, which do not mix", node.span)
    world = worlds.pop() if worlds else None
    given = _settings(node, method, file, world)
    if file.failures > failures:
        return None
    spans = {setting.name.text: setting.span for setting in node.settings}
    return spec.Stage(
        node.name.text, node.name.span, file.seed, method(**given), inputs, world, spans
    )


def _method(node: tree.Stage, file: FileScope) -> type[Method] | None:
    kind, name = node.kind.text, node.method.text
    of_kind = {method.name: method for method in METHODS if method.kind == kind}
    if name in of_kind:
        return of_kind[name]
    hint = choose_from(name, of_kind)
    for method in METHODS:
        if method.name == name:
            hint = f"`{name}` gives {ARTICLES[method.kind]}: start the line with `{method.kind}`."
    file.fail(f"no method called `{name}` gives {ARTICLES[kind]}", node.method.span, hint)
    return None


def _inputs(node: tree.Stage, method: type[Method], file: FileScope) -> tuple[Input, ...]:
    kinds = method.inputs * (max(1, len(node.inputs)) if method.repeats_input else 1)
    if len(node.inputs) != len(kinds):
        wanted = either([ARTICLES.get(kind, "a path") for kind in kinds], "and")
        extra = node.inputs[len(kinds) :]
        title = f"`{method.name}` takes {wanted}{', and nothing more' if extra else ''}"
        file.fail(title, extra[0].span if extra else node.method.span)
    found = [
        _path(given, file) if kind == "path" else _declared(given, kind, file)
        for given, kind in zip(node.inputs, kinds, strict=False)
    ]
    return tuple(filter(None, found))


def _path(node: tree.Expression, file: FileScope) -> Path | None:
    if not (text := values.constant(file, node, "a path", "text")):
        return None
    path = file.locate(text.value)
    if not path.is_file():
        file.report(*unreadable(path, node.span).diagnostics)
    return path


def _declared(node: tree.Expression, kind: str, file: FileScope) -> spec.World | spec.Stage | None:
    fitting = [name for name, entry in file.declared.items() if entry.kind == kind]
    if not isinstance(node, tree.Name):
        hint = choose_from(node.text if isinstance(node, tree.String) else "", fitting)
        file.fail(f"the name of {ARTICLES[kind]} is needed here", node.span, hint)
    elif not (entry := file.declared.get(node.text)):
        file.unknown_name(node, choose_from(node.text, fitting))
    elif entry.kind != kind:
        title = f"`{node.text}` is {ARTICLES[entry.kind]}, but {ARTICLES[kind]} is needed here"
        file.fail(title, node.span, choose_from(node.text, fitting) or _MAKE_ONE.get(kind))
    elif isinstance(meaning := entry.meaning(), spec.World | spec.Stage):
        return meaning
    else:
        file.excuse()
    return None


_MAKE_ONE = {
    "traces": "Make one first, as in `traces walks = random_walks(WORLD)`.",
    "agent": "Make one first, as in `agent flat = q_learning(WORLD)`.",
}


def _world_of(given: Input) -> spec.World | None:
    if isinstance(given, spec.Stage):
        return given.world
    return given if isinstance(given, spec.World) else None


def _settings(
    node: tree.Stage, method: type[Method], file: FileScope, world: spec.World | None
) -> dict[str, Any]:
    known, given = fields_dict(method), {}
    for setting in node.settings:
        name = setting.name.text
        if name not in known:
            hint = choose_from(name, known) or "It has no settings."
            file.fail(f"`{method.name}` has no setting `{name}`", setting.name.span, hint)
        elif name in given:
            file.fail(f"`{name}` is set twice", setting.name.span)
        else:
            given[name] = _value(
                setting.value, f"`{name}`", known[name].metadata["sort"], file, world
            )
    return given


def _value(
    node: tree.Expression, what: str, sort: fields.Sort, file: FileScope, world: spec.World | None
) -> Any:
    match sort:
        case fields.Share():
            return values.share(file, node, what, sort)
        case fields.Count():
            return values.count(file, node, what, sort)
        case fields.Amount() | fields.Switch():
            term = file.expect(node, "number" if isinstance(sort, fields.Amount) else "truth")
            return term.value if isinstance(term, Constant) else None
        case fields.Choice():
            term = file.expect(node, "symbol", symbols=sort.words)
            return term.value if isinstance(term, Constant) else None
        case fields.Condition():
            return world and WorldScope.of_tasks(file, world).expect(node, "truth")
        case fields.Tasks():
            return _tasks(node, file, world)


def _tasks(node: tree.Expression, file: FileScope, world: spec.World | None) -> Any:
    if not isinstance(node, tree.Name):
        return values.count(file, node, "`tasks`", fields.Count())
    term = file.lookup(node)
    if term is None:
        return _named_tasks(node, file, world)
    if isinstance(term, Constant) and term.kind == "symbol":
        return _named_tasks(tree.Name(node.span, term.value), file, world)
    return values.count(file, node, "`tasks`", fields.Count())


def _named_tasks(name: tree.Name, file: FileScope, world: spec.World | None) -> Any:
    if name.text == "all":
        return "all"
    if not (entry := file.declared.get(name.text)):
        hint = suggest(name.text, ["all", *file.declared])
        return file.unknown_name(name, hint or "`tasks` is `all`, a number or a stage.")
    stage = entry.meaning()
    if stage is None:
        return file.excuse()
    if not isinstance(stage, spec.Stage) or not _has_tasks(stage):
        return file.fail(f"`{name.text}` has no tasks to share", name.span)
    return _same_world(stage, world, name.span, file)


def _has_tasks(stage: spec.Stage) -> bool:
    sources = [given for given in stage.inputs if isinstance(given, spec.Stage)]
    return isinstance(stage.method, OnTasks) or any(map(_has_tasks, sources))


def _same_world(stage: spec.Stage, world: spec.World | None, span: Span, file: FileScope) -> Any:
    if world and stage.world and stage.world is not world:
        title = f"`{stage.name}` has tasks of `{stage.world.name}`, not of `{world.name}`"
        return file.fail(title, span)
    return stage
