"""Edits to the frontmatter that leave its comments, order and style alone."""

import json
import re
from collections.abc import Mapping
from typing import Any

from . import frontmatter
from .errors import GrammarError, check_storable, excerpt, gettext_noop, one_line
from .frontmatter import Node, bare_item

_PLAIN = re.compile(r"\w(?:[\w ./+()-]*[\w.+)])?")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def set_field(text: str, key: str, value: object) -> str:
    """Set one key, or remove it if `value` is None. The tier is set under whichever names the page uses."""
    keys = [key]
    if key in ("visibility", "tier"):
        stated = frontmatter.read(frontmatter.split(text).yaml).value
        keys = [name for name in ("visibility", "tier") if name in stated] or keys
    for name in keys:
        text = set_key(text, name, value)
    return text


def set_key(text: str, key: str, value: object) -> str:
    page = frontmatter.split(text)
    source, root = page.yaml, frontmatter.read(page.yaml)
    entry = root.entry(key)
    expected = {name: old for name, old in root.value.items() if name != key}
    if value is not None:
        expected[key] = _as_read(value)
    if expected == root.value:
        return text
    if root.is_flow:
        source = source[: root.start] + _dump(expected) + source[root.end :]
    elif entry is None:
        indent = source[_line_start(source, root.start) : root.start]
        source += f"{indent}{_dump(key)}: {_dump(value)}{page.newline}"
    elif value is None:
        source = _without_lines(source, entry[0].start, _end(source, entry[1]))
    else:
        source = f"{source[: entry[0].end]}: {_dump(value)}{source[_end(source, entry[1]) :]}"
    if not _reads_as(source, expected):
        raise GrammarError(
            gettext_noop("“%(key)s” cannot be changed in this frontmatter. Edit the page's text instead."),
            key=excerpt(key),
        )
    return page.with_yaml(source)


def merge_frontmatter(text: str, addition: str) -> tuple[str, str]:
    """Move the frontmatter of `addition` into the page `text`. Returns the page, and the rest of `addition`.

    The added text may come from anyone, so it can narrow the page's tier, but never widen it or attach a file.
    A block that is not valid frontmatter, such as prose between two rules, stays text.
    """
    added = frontmatter.split(addition.lstrip("\r\n"))
    if not added.closing:
        return text, addition
    try:
        root = frontmatter.read(added.yaml)
    except GrammarError:
        return text, addition
    if added.yaml.strip() and not root.value:  # A Markdown heading reads as a YAML comment.
        return text, addition
    for key, value in root.value.items():
        if key in ("visibility", "tier"):
            tier = frontmatter.stated_tier(frontmatter.read(frontmatter.split(text).yaml)) or "private"
            if str(value).lower() in frontmatter.TIERS[frontmatter.TIERS.index(tier) :]:
                text = set_field(text, key, value.lower())
        elif key != "files":
            text = set_key(text, key, value)
    return text, added.body


def add_tag(text: str, tag: str) -> str:
    tag = _clean_tag(tag)
    page = frontmatter.split(text)
    source, root = page.yaml, frontmatter.read(page.yaml)
    tags = frontmatter.list_field(root, "tags")
    if tag in tags:
        return text
    if (entry := root.entry("tags")) and entry[1].children:
        listed, last = entry[1], entry[1].children[-1]
        if listed.is_flow:
            source = f"{source[: last.end]}, {_dump(tag)}{source[last.end :]}"
        else:
            bullet, end = source[_line_start(source, last.start) : last.start], _line_end(source, last.end)
            source = f"{source[:end]}{bullet}{_dump(tag)}{page.newline}{source[end:]}"
        if _reads_as(source, root.value | {"tags": [*listed.value, tag]}):
            return page.with_yaml(source)
    return set_key(text, "tags", [*tags, tag])


def remove_tag(text: str, tag: str) -> str:
    tag = bare_item(tag)
    page = frontmatter.split(text)
    source, root = page.yaml, frontmatter.read(page.yaml)
    tags = frontmatter.list_field(root, "tags")
    if tag not in tags:
        return text
    if (entry := root.entry("tags")) and len(items := entry[1].children) > 1:
        index = [bare_item(item.value) for item in items].index(tag)
        if not entry[1].is_flow:
            source = _without_lines(source, items[index].start, items[index].end)
        elif index:
            source = source[: items[index - 1].end] + source[items[index].end :]
        else:
            source = source[: items[0].start] + source[items[1].start :]
        kept = [item.value for item in items if bare_item(item.value) != tag]
        if _reads_as(source, root.value | {"tags": kept}):
            return page.with_yaml(source)
    return set_key(text, "tags", [other for other in tags if other != tag])


def _clean_tag(tag: str) -> str:
    if tag := bare_item(one_line(tag, field="tag")):
        return tag
    raise GrammarError(gettext_noop("“%(field)s” cannot be empty."), field="tag")


def _dump(value: object) -> str:
    """The value as one line of YAML, so that it cannot inject another key."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_dump(key)}: {_dump(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_dump, value)) + "]"
    text = _as_read(value)
    check_storable(text)
    if _PLAIN.fullmatch(text):
        return str(text)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def _as_read(value: object) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_read(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_read(item) for item in value]
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def _reads_as(source: str, expected: object) -> bool:
    try:
        return bool(frontmatter.read(source).value == expected)
    except GrammarError:
        return False


def _end(source: str, node: Node) -> int:
    """Where the value ends. YAML counts a block scalar's last line break as part of it, but an edit must keep that."""
    return len(source[: node.end].rstrip())


def _line_start(source: str, offset: int) -> int:
    return max(source.rfind("\n", 0, offset), source.rfind("\r", 0, offset)) + 1


def _line_end(source: str, offset: int) -> int:
    found = re.compile(r"\r\n?|\n").search(source, offset)
    return found.end() if found else len(source)


def _without_lines(source: str, start: int, end: int) -> str:
    return source[: _line_start(source, start)] + source[_line_end(source, end) :]
