"""Rendering pages of ordinary and awkward shapes, at the size limit and at a tenth of it."""

import gc
import os
import time

import django
from django.conf import settings

from benchmarks.report import print_table
from contexts.core.markdown import render_markdown

# Each shape is a beginning and a piece that repeats.
SHAPES = {
    "prose": ("", "We moved to **Bergen** that spring, and it rained on most days until the autumn. " * 5 + "\n\n"),
    "Chinese prose": ("", "那年春天我们搬到了卑尔根。" * 15 + "\n\n"),
    "one paragraph": ("", "a*b_[c "),
    "short lines": ("", "a\n"),
    "list": ("", "- [ ] Buy milk\n"),
    "deep lists": ("", "".join(f"{'  ' * level}- a\n" for level in range(25))),
    "nested quotes": ("", "> "),
    "lazy quote": ("> " * 50, "a\n"),
    "table": ("| a | b |\n|---|---|\n", "| one | two |\n"),
    "sparse tables": ("", "a|" * 150 + "\n" + "-|" * 150 + "\n" + "a\n" * 400 + "\n"),
    "wide row": ("| a |\n|---|\n", "|a"),
    "open brackets": ("", "[" * 19_000 + "\n\n"),
    "open images": ("", "![[a](" * 3_000 + "\n\n"),
    "emphasis": ("", "*a **b " * 2_500 + "\n\n"),
    "highlights": ("", " ==a`" * 3_500 + "\n\n"),
    "entities": ("", "&a" * 9_000 + "\n\n"),
    "definitions": ("", "[a]: b\n"),
    "open title": ('[a]: b "', "c\n"),
    "repeated address": (f"[a]: /{'b' * 50_000}\n\n", "[a]\n\n"),
    "code": ("```\n", "print(1)\n"),
}


def measure(start: str, piece: str, *, size: int) -> tuple[float, bool]:
    """The least processor time of three, unless one took long, and whether the page fell back to plain text."""
    text = start + piece * ((size - len(start)) // len(piece.encode()))
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        gc.collect()
        started = time.process_time()
        html = render_markdown(text)
        times.append(time.process_time() - started)
    return min(times), "plain-notice" in html


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "oneself_site.settings"
    django.setup()
    rows = []
    for name, shape in SHAPES.items():
        small, _is_plain = measure(*shape, size=settings.ONESELF_PAGE_BYTES // 10)
        large, is_plain = measure(*shape, size=settings.ONESELF_PAGE_BYTES)
        rows.append([name, small, large, large / small, "plain text" if is_plain else "formatted"])
    print_table(["shape", "a tenth, s", "the limit, s", "ratio", "at the limit"], rows)


if __name__ == "__main__":
    main()
