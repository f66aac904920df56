from django import template

from contexts.kinds.pages.display import without_markup
from contexts.kinds.pages.selectors.fact_review import is_due

register = template.Library()
register.filter(is_due)
register.filter(without_markup)
