"""Markdown as HTML that is safe to show whoever wrote it: nothing in it runs, or loads from elsewhere."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import nh3
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token


@dataclass(frozen=True)
class Target:
    url: str
    title: str


# From the text before any `|` or `#` in a wiki link to where it leads, if the reader may go there.
LinkResolver = Callable[[str], Target | None]
# From a file's id to the address that this reader loads it from, if they may.
MediaResolver = Callable[[str], str | None]

_WIKI_LINK = re.compile(r"\[\[([^\[\]|\n]{1,400})(?:\|([^\[\]\n]{0,400}))?\]\]")
_MEDIA = re.compile(r"/media/([\w-]+)", re.ASCII)

_CLEANER = nh3.Cleaner(
    tags={
        *("a", "blockquote", "br", "code", "div", "em", "hr", "img", "li", "ol", "p", "pre", "s", "span"),
        *("strong", "table", "tbody", "td", "th", "thead", "tr", "ul", "h1", "h2", "h3", "h4", "h5", "h6"),
    },
    attributes={"a": {"href", "title"}, "img": {"src", "alt", "title"}, "ol": {"start"}},
    allowed_classes={
        "div": {"table-wrap"},
        "span": {"unresolved"},
        "td": {"align-center", "align-right"},
        "th": {"align-center", "align-right"},
    },
    # A wide table scrolls sideways, and a keyboard can scroll only what it can focus.
    set_tag_attribute_values={"div": {"tabindex": "0"}, "img": {"loading": "lazy"}},
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel="nofollow noopener noreferrer",
)


def render_markdown(
    text: str,
    *,
    resolve_link: LinkResolver = lambda name: None,
    resolve_media: MediaResolver = lambda file_id: f"/media/{file_id}",
    top_heading: int = 2,
) -> SafeString:
    """HTML for a `.prose` element. No heading outranks `top_heading`. Raw HTML is shown as text."""
    environment = {"resolve_link": resolve_link, "resolve_media": resolve_media}
    tokens = _MARKDOWN.parse(text, environment)
    _lower_headings(tokens, top_heading)
    _align_by_class(tokens)
    return mark_safe(_CLEANER.clean(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, environment)))


def _lower_headings(tokens: Sequence[Token], top: int) -> None:
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    shift = top - min((int(token.tag[1]) for token in headings), default=top)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"


def _align_by_class(tokens: Sequence[Token]) -> None:
    """The content security policy forbids the style attribute that table cells come with."""
    for token in tokens:
        if style := token.attrs.pop("style", None):
            token.attrSet("class", str(style).replace("text-align:", "align-"))


def _parse_wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("wiki_link", "", 0)
        token.content, token.info = found[1].strip(), (found[2] or "").strip()
    state.pos = found.end()
    return True


def _wiki_link(_renderer: RendererHTML, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    written, label = tokens[at].content, tokens[at].info
    if target := env["resolve_link"](written.partition("#")[0].strip()):
        return format_html('<a href="{}">{}</a>', target.url, label or target.title)
    return format_html('<span class="unresolved">{}</span>', label or written)


def _image(renderer: RendererHTML, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    address = str(tokens[at].attrGet("src"))
    description = renderer.renderInlineAsText(tokens[at].children, options, env)
    if not (ours := _MEDIA.fullmatch(address)):
        # Loading it would tell its host who is reading, and carry off whatever is in its address.
        return format_html('<a href="{}">{}</a>', address, description or address)
    if url := env["resolve_media"](ours[1]):
        return format_html('<img src="{}" alt="{}">', url, description)
    return escape(description)


def _link_open(renderer: RendererHTML, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A link to one of our files leads to this reader's address for it, or nowhere."""
    if ours := _MEDIA.fullmatch(str(tokens[at].attrs["href"])):
        del tokens[at].attrs["href"]
        if url := env["resolve_media"](ours[1]):
            tokens[at].attrs["href"] = url
    return renderer.renderToken(tokens, at, options, env)


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
_MARKDOWN.inline.ruler.before("link", "wiki_link", _parse_wiki_link)
_MARKDOWN.add_render_rule("wiki_link", _wiki_link)
_MARKDOWN.add_render_rule("link_open", _link_open)
_MARKDOWN.add_render_rule("image", _image)
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="table-wrap"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")
