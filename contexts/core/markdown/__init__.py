"""Markdown as HTML that is safe to show whoever wrote it: nothing in it runs, or loads from elsewhere."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import nh3
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from contexts.core.markdown.keep_text import keep_text_plugin
from contexts.core.markdown.limits import Budget, TooComplex, limits_plugin
from contexts.core.markdown.obsidian import CALLOUT_TONES, obsidian_plugin


@dataclass(frozen=True)
class Target:
    url: str
    title: str


# From the text before any `|` or `#` in a wiki link to where it leads, if the reader may go there.
LinkResolver = Callable[[str], Target | None]
# From a file's id to the address that this reader loads it from, if they may.
MediaResolver = Callable[[str], str | None]

_MEDIA = re.compile(r"/media/([\w-]+)", re.ASCII)

_CLEANER = nh3.Cleaner(
    tags={
        *("a", "blockquote", "br", "code", "div", "em", "hr", "img", "li", "mark", "ol", "p", "pre", "s", "span"),
        *("strong", "table", "tbody", "td", "th", "thead", "tr", "ul", "h1", "h2", "h3", "h4", "h5", "h6"),
    },
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt", "title"},
        "ol": {"start"},
        "span": {"role", "aria-label"},
    },
    allowed_classes={
        "div": {"table-wrap"},
        "blockquote": {"callout", "info", *CALLOUT_TONES.values()},
        "li": {"task"},
        "p": {"callout-title"},
        "span": {"unresolved", "plain-text", "task-box", "done"},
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
    """HTML for a `.prose` element. No heading outranks `top_heading`. Raw HTML is shown as text.

    Text that would cost too much to render is shown as it was typed, under a notice.
    """
    budget = Budget()
    environment = {"resolve_link": resolve_link, "resolve_media": resolve_media, "budget": budget}
    try:
        tokens = _MARKDOWN.parse(text, environment)
    except TooComplex:
        notice = _("This is shown as plain text, because it is too long or too complex to format.")
        return format_html('<p class="plain-notice">{}</p><p class="plain-text">{}</p>', notice, text)
    _lower_headings(tokens, top_heading)
    _align_by_class(tokens)
    html = mark_safe(_CLEANER.clean(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, environment)))
    if budget.has_plain_parts:
        notice = _("Very long paragraphs are shown as plain text.")
        return format_html('<p class="plain-notice">{}</p>{}', notice, html)
    return html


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


def _wiki_link(_renderer: RendererHTML, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    written, label = tokens[at].content, tokens[at].info
    if target := env["resolve_link"](written.partition("#")[0].strip()):
        return format_html('<a href="{}">{}</a>', target.url, label or target.title)
    return format_html('<span class="unresolved">{}</span>', label or written)


def _image(_renderer: RendererHTML, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    address = str(tokens[at].attrGet("src"))
    description, title = _text_of(tokens[at].children or []), str(tokens[at].attrGet("title") or "")
    if not (ours := _MEDIA.fullmatch(address)):
        # Loading it would tell its host who is reading, and carry off whatever is in its address.
        return format_html('<a href="{}">{}</a>', address, " ".join(filter(None, [description, title])) or address)
    if url := env["resolve_media"](ours[1]):
        tooltip = format_html(' title="{}"', title) if title else ""
        return format_html('<img src="{}" alt="{}"{}>', url, description, tooltip)
    return escape(description)


def _text_of(tokens: Sequence[Token]) -> str:
    return "".join(
        _text_of(token.children) if token.children else " " if token.tag == "br" else token.content for token in tokens
    )


def _link_open(renderer: RendererHTML, tokens: Sequence[Token], at: int, options: Any, env: Any) -> str:
    """A link to one of our files leads to this reader's address for it, or nowhere."""
    if ours := _MEDIA.fullmatch(str(tokens[at].attrs["href"])):
        del tokens[at].attrs["href"]
        if url := env["resolve_media"](ours[1]):
            tokens[at].attrs["href"] = url
    return renderer.renderToken(tokens, at, options, env)


def _task_box(_renderer: RendererHTML, tokens: Sequence[Token], at: int, _options: Any, _env: Any) -> str:
    style, label = ("task-box done", _("Done")) if tokens[at].meta["done"] else ("task-box", _("Not done"))
    return format_html('<span class="{}" role="img" aria-label="{}"></span>', style, label)


def _plain_text(_renderer: RendererHTML, tokens: Sequence[Token], at: int, _options: Any, _env: Any) -> str:
    return format_html('<span class="plain-text">{}</span>', tokens[at].content)


def _definition(_renderer: RendererHTML, tokens: Sequence[Token], at: int, _options: Any, _env: Any) -> str:
    return "" if tokens[at].hidden else format_html("<p>{}</p>", tokens[at].content)


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
_MARKDOWN.use(limits_plugin).use(keep_text_plugin).use(obsidian_plugin)
_MARKDOWN.add_render_rule("task_box", _task_box)
_MARKDOWN.add_render_rule("plain_text", _plain_text)
_MARKDOWN.add_render_rule("definition", _definition)
_MARKDOWN.add_render_rule("wiki_link", _wiki_link)
_MARKDOWN.add_render_rule("link_open", _link_open)
_MARKDOWN.add_render_rule("image", _image)
_MARKDOWN.add_render_rule("table_open", lambda *_arguments: '<div class="table-wrap"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_arguments: "</table></div>")
