from django import template

from contexts.changes.display import ShownEdit
from contexts.web.changes.sentences.edits import sentences_of
from contexts.web.changes.sentences.sentence import Sentence

register = template.Library()


@register.filter
def as_sentences(shown: ShownEdit) -> list[Sentence]:
    return sentences_of(shown.edit)
