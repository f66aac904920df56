"""The Markdown grammar of a page: reading it, editing it in place and merging it. No Django, no I/O."""

from .alignment import align
from .blocks import add_facts, fact_texts, is_fact_heading, replace_facts, without_empty_fact_sections
from .dates import clean_date, expires_at
from .document import Document, Section, added_other_lines, annotated_facts, changed_facts, parse
from .edits import (
    add_fact,
    add_timeline_entry,
    new_page,
    other_lines_of,
    remove_fact,
    replace_body,
    replace_fact,
)
from .errors import ConflictingEdits, GrammarError, TooLarge
from .facts import Fact, field_values, new_fact_id
from .fields import add_tag, merge_frontmatter, remove_tag, set_field
from .frontmatter import TIERS
from .links import Link, add_link, remove_link, rewrite_links
from .merging import merge
from .redaction import cleaned
from .slugs import clean_slug, derive_slug
from .timeline import TimelineEntry

__all__ = [
    "TIERS",
    "ConflictingEdits",
    "Document",
    "Fact",
    "GrammarError",
    "Link",
    "Section",
    "TimelineEntry",
    "TooLarge",
    "add_fact",
    "add_facts",
    "add_link",
    "add_tag",
    "add_timeline_entry",
    "added_other_lines",
    "align",
    "annotated_facts",
    "changed_facts",
    "clean_date",
    "clean_slug",
    "cleaned",
    "derive_slug",
    "expires_at",
    "fact_texts",
    "field_values",
    "is_fact_heading",
    "merge",
    "merge_frontmatter",
    "new_fact_id",
    "new_page",
    "other_lines_of",
    "parse",
    "remove_fact",
    "remove_link",
    "remove_tag",
    "replace_body",
    "replace_fact",
    "replace_facts",
    "rewrite_links",
    "set_field",
    "without_empty_fact_sections",
]
