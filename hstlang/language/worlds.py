"""Checks a world's statements."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import partial
from typing import TypeVar

from attrs import evolve

from hstlang.diagnostics import HstError, Source, Span, suggest
from hstlang.language import spec
from hstlang.language.drawing import Drawing, read_drawing
from hstlang.language.file_scope import FileScope
from hstlang.language.grid import Grid
from hstlang.language.motion import check_actions, check_slip
from hstlang.language.names import Lazy
from hstlang.language.rules import RuleChecker, phase_names, with_floor
from hstlang.language.terms import MOST_CELLS, UNKNOWN, Constant, Kind, Reading, Term
from hstlang.language.values import constant, count, share
from hstlang.language.world_scope import MEMBER_KINDS, WorldScope, reading, symbols_of
from hstlang.settings.fields import Count, Share
from hstlang.syntax import tree

Statement = TypeVar("Statement", bound=tree.Node)


def check_world(node: tree.World, file: FileScope) -> spec.World | None:
    failures = file.failures
    world = _WorldChecker(node, file).check()
    return world if file.failures == failures and node.whole else None


class _WorldChecker:
    def __init__(self, node: tree.World, file: FileScope) -> None:
        self.node = node
        self.file = file
        self.scope = WorldScope(file)
        self.parameters: dict[str, spec.Parameter] = {}
        self.domains: dict[str, Term] = {}

    def check(self) -> spec.World | None:
        scope = self.scope
        lines = [line for block in self._all(tree.Phases) for line in block.lines]
        phases = phase_names(lines)
        scope.add_state(phases)
        self._declare_names()
        drawing = self._layout()
        plain = self._walls_and_floor()
        meanings = {name: entry.meaning() for name, entry in scope.declared.items()}
        variables = {var.name.text: self._variable(var) for var in self._all(tree.Var)}
        actions, headings = check_actions(scope, self._one(tree.Moves), self._all(tree.Actions))
        slip = check_slip(scope, self._one(tree.Slip), actions, headings)
        discount, start = self._discount(), self._start()

        rules = RuleChecker(scope, actions, (*phases, *spec.ENDINGS), variables)
        blocked = tuple(map(rules.blocked, self._all(tree.Blocked)))
        phase_lines = rules.phase_lines(lines)
        effects = [rules.effect(line) for block in self._all(tree.Effects) for line in block.lines]
        rewards = [rules.reward(line) for block in self._all(tree.Rewards) for line in block.lines]
        self._needs_success(lines)
        if drawing:
            self._needs_every_mark(drawing)
        if not (scope.grid and discount and start):
            return None
        marks = {mark: cells for mark, cells in scope.grid.marks.items() if not cells <= plain}
        return spec.World(
            name=self.node.name.text,
            span=self.node.name.span,
            seed=self.file.seed,
            grid=evolve(scope.grid, marks=marks),
            places={n: t.value for n, t in meanings.items() if isinstance(t, Constant)},
            actions=actions,
            headings=headings,
            slip=slip,
            discount=discount,
            parameters=tuple(self.parameters.values()),
            variables=tuple(filter(None, variables.values())),
            start=start,
            blocked=blocked,
            phases=rules.phases,
            phase_lines=phase_lines,
            effects=tuple(effects),
            rewards=tuple(rewards),
        )

    def _all(self, sort: type[Statement]) -> list[Statement]:
        return [node for node in self.node.statements if isinstance(node, sort)]

    def _one(self, sort: type[Statement], example: str = "") -> Statement | None:
        """The only statement of a sort. Given an example of one, the world must have it."""
        word = sort.__name__.lower()
        found = self._all(sort)
        for other in found[1:]:
            hint = f"The other is on line {found[0].span.line}."
            self.scope.fail(f"a world has only one `{word}`", other.span, hint)
        first = found[0] if found else None
        if first is None and example and self.node.whole:
            title = f"the world `{self.node.name.text}` has no `{word}`"
            self.scope.fail(title, self.node.name.span, f"Add one, such as `{example}`.")
        return first

    def _declare_names(self) -> None:
        for node in self.node.statements:
            if isinstance(node, tree.Place | tree.Task | tree.Var):
                check = partial(self._meaning, node)
                self.scope.declare(Lazy(node.name, type(node).__name__, check, self.scope.report))

    def _meaning(self, node: tree.Place | tree.Task | tree.Var) -> Term:
        name = node.name.text
        if isinstance(node, tree.Place):
            return self.scope.expect(node.value, "place")
        if node.domain is None:
            return Reading("truth", name)
        domain = self._stateless(self.scope.expect(node.domain, *MEMBER_KINDS), node.domain.span)
        if domain is UNKNOWN:
            return UNKNOWN
        kind = MEMBER_KINDS[domain.kind]
        if isinstance(node, tree.Var):
            self.domains[name] = domain
            return Reading(kind, name, symbols_of(domain))
        self.parameters[name] = spec.Parameter(name, kind, domain, node.span)
        return reading(self.parameters[name])

    def _stateless(self, term: Term, span: Span) -> Term:
        if state := term.reads - set(self.parameters):
            title = f"this is settled before an episode begins, so it cannot read `{min(state)}`"
            return self.scope.fail(title, span, "It may use task parameters.")
        return term

    def _layout(self) -> Drawing | None:
        node, drawing = self._one(tree.Layout, "layout 4 by 12"), None
        try:
            if isinstance(node, tree.DrawnLayout):
                quotes = node.drawing.span
                start = Span(quotes.source, quotes.line, quotes.column + 3)
                drawing = read_drawing(node.drawing.text, start, node.thin)
            elif isinstance(node, tree.FileLayout):
                source = Source.read(self.file.locate(node.path.text), node.path.span)
                drawing = read_drawing(source.text, Span(source, 1, 1), node.thin)
        except HstError as error:
            self.scope.report(*error.diagnostics)
        if isinstance(node, tree.OpenLayout):
            rows, cols = (count(self.scope, n, "a side", Count()) for n in (node.rows, node.cols))
            if rows and cols and rows * cols > MOST_CELLS:
                self.scope.fail(f"a layout has at most {MOST_CELLS:,} cells", node.span)
            elif rows and cols:
                drawing = Drawing(Grid.open(rows, cols), {})
        self.scope.grid = drawing.grid if drawing else None
        self.scope.drawn_in_words = bool(drawing and drawing.in_words)
        return drawing

    def _walls_and_floor(self) -> frozenset[tuple[int, int]]:
        """Adds the further walls. Gives the cells whose marks are plain floor."""
        scope, plain = self.scope, frozenset[tuple[int, int]]()
        for walls in self._all(tree.Walls):
            if (place := constant(scope, walls.place, "a wall", "place")) and scope.grid:
                scope.grid = scope.grid.with_walls(place.value)
        scope.walls_known = True
        for floor in self._all(tree.Floor):
            if (place := constant(scope, floor.place, "floor", "place")) and scope.grid:
                if not any(map(scope.grid.is_floor, place.value)):
                    scope.fail("this is wall, so it cannot be plain floor", floor.place.span)
                plain |= place.value
        return plain

    def _variable(self, node: tree.Var) -> spec.Variable | None:
        scope, name = self.scope, node.name.text
        domain = self.domains.get(name)
        if node.domain and domain is None:
            return None
        kind: Kind = MEMBER_KINDS[domain.kind] if domain else "truth"
        symbols = symbols_of(domain) if domain else ()
        if kind == "place":
            first = with_floor(scope, node.first)
        elif kind != "truth":
            first = scope.expect(node.first, kind, symbols=symbols)
        elif (first := scope.expect(node.first)).kind not in ("truth", "unknown"):
            hint = (
                f"Write it like `var {name} in 0..9 = 3` or `var {name} in {{red, green}} = red`."
            )
            scope.fail(f"`{name}` is no truth value, so it needs a domain", node.name.span, hint)
            scope.declared[name] = Lazy(node.name, "Var", lambda: None, scope.report)
            return None
        first = self._stateless(first, node.first.span)
        return spec.Variable(name, kind, symbols, domain, first, node.first.span)

    def _discount(self) -> Fraction | None:
        if not (node := self._one(tree.Discount)):
            return Fraction(99, 100)
        discount = share(self.scope, node.value, "a discount", Share())
        if discount == 1:
            self.scope.fail("a discount must be below 1", node.value.span, "Try 0.999.")
        return discount

    def _start(self) -> spec.Assignment | None:
        if not (node := self._one(tree.Start, "start (0, 0)")):
            return None
        place = self._stateless(with_floor(self.scope, node.place), node.place.span)
        return spec.Assignment("here", place, node.span)

    def _needs_success(self, lines: list[tree.PhaseLine]) -> None:
        if not self.node.whole or any(line.target.text == "success" for line in lines):
            return
        title = f"the world `{self.node.name.text}` has no way to succeed"
        for line in lines:
            if hint := suggest(line.target.text, ["success"]):
                self.scope.fail(title, line.target.span, hint)
                return
        hint = 'Add a phase line that leads to `success`: phases { * -> success at "G" }'
        self.scope.fail(title, lines[-1].target.span if lines else self.node.name.span, hint)

    def _needs_every_mark(self, drawing: Drawing) -> None:
        # After another fault, a mark may stand in text that was never checked, or lack its quotes.
        source = self.node.span.source.text if self.file.failures else ""
        faulty = self.file.faulty_texts()
        for mark, span in drawing.first_drawn.items():
            bare = re.compile(rf"(?<!\w){re.escape(mark)}(?!\w)")
            meant = f'"{mark}"' in source or any(map(bare.search, faulty))
            if mark not in self.scope.mentioned and not meant:
                hint = f'Say what it is: `walls "{mark}"`, `floor "{mark}"`, or use it in a rule.'
                self.scope.fail(f'the mark "{mark}" is drawn but never mentioned', span, hint)
