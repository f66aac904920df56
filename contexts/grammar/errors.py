"""The grammar's errors. Their messages are templates, so that a caller can translate them."""

import re

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LINE_BREAK = re.compile("[\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


def gettext_noop(message: str) -> str:
    """Mark a message for the catalogue without importing Django."""
    return message


class GrammarError(ValueError):
    """`template % params` is the message; translate the template first to show it to a person."""

    def __init__(self, template: str, /, **params: object) -> None:
        super().__init__(template % params)
        self.template = template
        self.params = params

    def moved_down(self, lines: int) -> "GrammarError":
        """The same error, for text that has this many more lines above it."""
        line = self.params.get("line")
        return GrammarError(self.template, **self.params | {"line": line + lines}) if isinstance(line, int) else self


class TooLarge(GrammarError):
    """The frontmatter is over its size limit."""


class ConflictingEdits(GrammarError):
    """Both sides of a merge changed the same thing in different ways."""

    def __init__(self) -> None:
        super().__init__(
            gettext_noop("The same part of the page was changed in two ways. Compare them and edit the page.")
        )


def excerpt(text: str) -> str:
    """Enough of a bad value to recognise it, and safe to encode."""
    return UNSTORABLE.sub("\ufffd", text if len(text) <= 60 else text[:60] + "…")


def check_storable(text: str, *, first_line: int = 1) -> None:
    if found := UNSTORABLE.search(text):
        raise GrammarError(
            gettext_noop("Line %(line)s holds a NUL or half of a surrogate pair. Remove it."),
            line=first_line + text.count("\n", 0, found.start()),
        )


def one_line(value: str, *, field: str) -> str:
    """The value without its outer spaces. A line break could forge another field, so it is refused."""
    check_storable(value)
    if _LINE_BREAK.search(value):
        raise GrammarError(gettext_noop("“%(field)s” cannot hold a line break. Put it on one line."), field=field)
    return value.strip()
