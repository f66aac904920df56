"""Validates slugs and source ids, and turns the grammar's errors into API errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext

from accounts.errors import Invalid, PayloadTooLarge
from contexts import grammar


@contextmanager
def grammar_refusals() -> Iterator[None]:
    try:
        yield
    except grammar.GrammarError as error:
        refusal = PayloadTooLarge if isinstance(error, grammar.TooLarge) else Invalid
        raise refusal(gettext(error.template) % error.params) from error


def clean_name(text: str) -> str:
    with grammar_refusals():
        return grammar.clean_slug(text)
