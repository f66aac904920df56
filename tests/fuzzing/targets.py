"""What the fuzzer feeds its bytes to. A target returns on a clean result or refusal, and raises on anything else."""

import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from accounts.errors import Refusal
from contexts import grammar
from contexts.core.markdown import render_markdown
from contexts.features.imports import uploads
from contexts.features.imports.archive import open_archive
from contexts.features.imports.plan import PlannedEntry, PlannedFact, PlannedPage
from contexts.features.imports.readers.registry import Reading
from oneself_site.demo.life import PAGES
from tests.compatibility.releases import RELEASES
from tests.contexts.features.imports.packing import FORMATS, fixture, zipped

FINDINGS = Path(__file__).with_name("findings")
OTHER_FACT = grammar.Fact(id="fuzzed", statement="Likes tea")


@dataclass(frozen=True)
class Target:
    run: Callable[[bytes], None]
    seeds: list[bytes]


def read(text):
    return grammar.parse(text, slug="page")


def edit_page(data):
    """Whatever can be read can be cleaned, edited and merged, and is then read as the edit meant."""
    text = data.decode(errors="replace")
    try:
        page = read(text)
    except grammar.GrammarError:
        return
    grammar.cleaned(text, is_expired=lambda fact: bool(fact.valid_until))
    edits = [
        (partial(grammar.add_fact, fact=OTHER_FACT), "facts", 1),
        (partial(grammar.add_timeline_entry, date="1999", title="Moved"), "timeline", 1),
        (partial(grammar.add_tag, tag="fuzzed"), "tags", int("fuzzed" not in page.tags)),
        (partial(grammar.set_field, key="title", value="Fuzzed"), "facts", 0),
        *[(partial(grammar.remove_fact, fact_id=fact.id), "facts", -1) for fact in page.facts[:1]],
    ]
    previous = text
    for edit, part, growth in edits:
        try:
            edited = edit(text)
        except grammar.GrammarError:
            continue
        assert len(getattr(read(edited), part)) == len(getattr(page, part)) + growth, edit
        assert read(edited).tier == page.tier, edit
        with suppress(grammar.GrammarError):
            grammar.merge(text, previous, edited)
        previous = edited


def render_page(data):
    render_markdown(data.decode(errors="replace"))


def read_upload(data):
    with suppress(Refusal), open_archive(io.BytesIO(data), name="upload.zip") as archive:
        items = uploads.vault_in(archive).items() if uploads.is_vault(archive) else Reading(archive).items()
        for item in items:
            _check_storable(vars(item))
            _check_savable(item)


def _check_storable(value):
    if isinstance(value, dict):
        for text in (*value, *value.values()):
            _check_storable(text)
    elif isinstance(value, str):
        assert b"\0" not in value.encode(), "PostgreSQL cannot hold a NUL"


def _check_savable(item):
    """What the preview promises must not be refused afterwards."""
    if isinstance(item, PlannedPage):
        read(item.markdown)
    elif isinstance(item, PlannedFact):
        fact = grammar.Fact(id="x", statement=item.title, entity=item.entity, valid_until=item.valid_until)
        grammar.add_fact("", fact)
    elif isinstance(item, PlannedEntry):
        grammar.add_timeline_entry("", date=item.date, title=item.title, detail=item.detail)


def one_file_of(files):
    """The first byte picks one of the files and the rest replaces it, since a ZIP's checksums stop any mutation."""
    names = sorted(files)

    def run(data):
        if data:
            read_upload(zipped(files | {names[data[0] % len(names)]: data[1:]}, zipfile.ZIP_STORED))

    return Target(run, [bytes([number]) + files[name] for number, name in enumerate(names)])


def _small_export():
    """One item of each kind from the oldest export, which never changes, so findings keep their meaning."""
    with zipfile.ZipFile(RELEASES[0] / "export.zip") as archive:
        names = [name for name in archive.namelist() if not name.startswith((".oneself/lists/", "README"))]
        firsts = {name.rpartition("/")[0]: name for name in reversed(names)}
        return {name: archive.read(name) for name in firsts.values()}


TARGETS = {
    "page": Target(edit_page, [path.read_bytes() for path in sorted(PAGES.glob("*/*.md"))]),
    "rendering": Target(render_page, [b"\n", b"| a |\n|-|\n| b |", b"> [!tip] ==a==\n> - [x] [[b]] [c]\n\n[c]: d"]),
    "zip": Target(read_upload, [zipped({"笔记/a.md": "[[b]]", "in.zip": zipped({"b.md": "b"})})]),
    "export": one_file_of(_small_export()),
    **{name: one_file_of(fixture(name)) for name in FORMATS},
}
