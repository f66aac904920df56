from django import template

from contexts.pages.display import without_markup
from contexts.pages.review import is_due

register = template.Library()
register.filter(is_due)
register.filter(without_markup)
