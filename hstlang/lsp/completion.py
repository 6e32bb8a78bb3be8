"""What to offer at the cursor."""

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Icon

from hstlang.lsp.expectations import expected
from hstlang.lsp.outline import Outline
from hstlang.lsp.statements import Statement, statements
from hstlang.lsp.tokens import Token, span_between, tokens
from hstlang.lsp.vocabulary import Word

_ICONS = {
    "keyword": Icon.Keyword,
    "method": Icon.Function,
    "setting": Icon.Property,
    "world": Icon.Class,
    "action": Icon.Event,
    **dict.fromkeys(("param", "place", "mark"), Icon.Constant),
    **dict.fromkeys(("value", "symbol", "phase"), Icon.EnumMember),
}


def complete(outline: Outline, offset: int) -> list[types.CompletionItem]:
    text = outline.source.text
    typed = next((t for t in tokens(text) if t.start < offset <= t.end and t.kind != "sign"), None)
    if typed and not _can_go_on(typed, offset):
        return []
    start = typed.start if typed else offset
    begun = statements(text[:start])[-1]
    words = expected(outline, begun)
    if typed and typed.kind == "string":
        words = [word for word in words if word.kind == "mark"]
    # A phase is declared by being named, so a half-typed one would offer itself.
    itself = outline.span(typed) if typed else None
    given = _settings_given(outline, begun, start)
    offered: dict[str, Word] = {}
    for word in words:
        if not (itself and word.span == itself) and word.text not in given:
            offered.setdefault(word.text, word)
    # An editor that adds the closing quote by itself would be left with two.
    end = typed.end if typed and typed.closed else offset
    replaced = outline.buffers.range(span_between(outline.source, start, end))
    return [_item(word, rank, replaced) for rank, word in enumerate(offered.values())]


def _can_go_on(token: Token, offset: int) -> bool:
    is_over = token.closed and offset == token.end
    return token.kind in ("name", "string") and not is_over


def _settings_given(outline: Outline, begun: Statement, start: int) -> set[str]:
    if begun.block != "settings" or begun.tokens:
        return set()
    firsts = [each.tokens[0] for each in outline.inside(begun.declaration.words[1]) if each.tokens]
    return {token.text for token in firsts if token.start != start}


def _item(word: Word, rank: int, replaced: types.Range) -> types.CompletionItem:
    meaning = types.MarkupContent(types.MarkupKind.Markdown, word.meaning)
    return types.CompletionItem(
        label=word.text,
        kind=_ICONS.get(word.kind, Icon.Variable),
        detail=word.kind,
        documentation=meaning if word.meaning else None,
        sort_text=f"{rank:05}",
        text_edit=types.TextEdit(replaced, word.text),
    )
