"""Compares an export's settings and its sources' purposes with the account's, and copies them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.forms import Field
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.errors import Invalid
from accounts.models import User
from accounts.signals import time_zone_changed
from accounts.table_rules import Listed, TableRule, table_rules
from contexts.core.access import Access
from contexts.core.default_sources import DEFAULT_SOURCES
from contexts.features.sources.services import set_purpose
from contexts.features.vault.reader import Reader

SETTING_KEY = "setting:"


@dataclass(frozen=True)
class Setting:
    """One that the export's owner had changed from its default."""

    key: str
    label: str
    exported: object
    current: object
    # Whether `current` is a default, which nobody chose and so can be replaced without asking.
    is_default: bool
    write: Callable[[], None]


def settings_in(reader: Reader, access: Access) -> dict[str, Setting]:
    found = [setting for rule in table_rules() for setting in _fields(reader, access.owner, rule)]
    return {setting.key: setting for setting in [*found, *_purposes(reader, access)]}


def _fields(reader: Reader, owner: User, rule: TableRule) -> Iterator[Setting]:
    if rule.settings is None:
        return
    if isinstance(rule.export, Listed):
        values = next(iter(reader.rows(rule.export.name)), {})
        row = rule.model._base_manager.filter(owner=owner).first() or rule.model(owner=owner)
    else:
        values, row = reader.manifest.account.model_dump(), owner
    defaults = rule.model()
    for name, field in rule.settings.base_fields.items():  # type: ignore[attr-defined]
        default, current = getattr(defaults, name), getattr(row, name)
        if (exported := values.get(name, default)) != default:
            key = f"{SETTING_KEY}{rule.model._meta.model_name}.{name}"
            write = partial(_write_field, row, name, field, exported)
            yield Setting(key, str(field.label), exported, current, current == default, write)


def _write_field(row: Model, name: str, field: Field, value: Any) -> None:
    try:
        setattr(row, name, field.clean(value))
    except ValidationError as error:
        raise Invalid(" ".join(error.messages)) from error
    row.save(update_fields=None if row._state.adding else [name])
    if name == "time_zone":
        time_zone_changed.send(User, owner=row)


def _purposes(reader: Reader, access: Access) -> Iterator[Setting]:
    """Of the sources that both have. A new source arrives with its purpose."""
    current = dict(access.sources().values_list("name", "purpose"))
    for source in reader.manifest.sources:
        defaults = _default_purposes(source.name)
        if source.name in current and source.purpose not in defaults:
            yield Setting(
                key=f"{SETTING_KEY}purpose.{source.name}",
                label=_("Purpose of %(source)s") % {"source": source.name},
                exported=source.purpose,
                current=current[source.name],
                is_default=current[source.name] in defaults,
                write=partial(set_purpose, access, id=source.name, purpose=source.purpose),
            )


def _default_purposes(name: str) -> set[str]:
    """In every language, since an account gets them in the one that it signed up in."""
    if name not in DEFAULT_SOURCES:
        return {""}
    purposes = set()
    for language, _label in settings.LANGUAGES:
        with translation.override(language):
            purposes.add(_(DEFAULT_SOURCES[name]))
    return purposes
