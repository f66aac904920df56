"""A new table needs a `hold(...)` in its app's `ready`, which says how it is exported and erased."""

import re

import pytest
from django.apps import apps
from django.db import models

from accounts.models import User
from accounts.table_rules import InVault, LeftOut, Listed, table_rules
from contexts.core.kind import kinds

RULES = {holding.model: holding for holding in table_rules()}
MODELS = [model for model in apps.get_models() if not model._meta.proxy]
SECRET_FIELD = re.compile("password|secret|token|digest")

each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model._meta.label)


def leads_to_a_user(model, passed=()):
    parents = {field.related_model for field in model._meta.fields if field.is_relation} - {*passed}
    return model is User or any(leads_to_a_user(parent, (*passed, model)) for parent in parents)


def cascades_from_user(model, path):
    for name in path.split("__") if path != "pk" else ():
        field = next((field for field in model._meta.fields if field.name == name), None)
        if field is None or not field.is_relation or field.remote_field.on_delete is not models.CASCADE:
            return False
        model = field.related_model
    return model is User


@each_model
def test_a_model_has_a_rule_for_export_and_one_for_erasing(model):
    assert model in RULES, __doc__
    rule = RULES[model]
    if leads_to_a_user(model):
        assert rule.erase or cascades_from_user(model, rule.owner_path), "Deleting its user would leave its rows."
    else:
        assert isinstance(rule.export, LeftOut)
    if isinstance(rule.export, Listed):
        assert not any(map(SECRET_FIELD.search, rule.export.fields))
        # Raises for a field or a path that does not exist.
        model._base_manager.filter(**{rule.owner_path: 0}).values(*rule.export.fields)


def test_only_what_the_vault_writes_claims_to_be_in_it():
    claimed = {model._meta.label for model, rule in RULES.items() if isinstance(rule.export, InVault)}
    items = {kind.model._meta.label for kind in kinds()}
    assert claimed == items | {"accounts.User", "sources.Source", "changes.Change", "files.Original"}


def test_no_two_lists_share_a_name():
    names = [rule.export.name for rule in RULES.values() if isinstance(rule.export, Listed)]
    assert len(names) == len(set(names))
