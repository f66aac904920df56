"""A pytest plugin: a run of the whole suite fails if the URL table has a page that no test gave to `check_page`."""

import inspect
import re
from urllib.parse import unquote

import pytest
from django.template import TemplateDoesNotExist
from django.template.loader import get_template
from django.urls import Resolver404, URLResolver, get_resolver, resolve

OUR_PACKAGES = ("accounts", "agent_api", "contexts", "grants", "mcp_gateway", "oneself_site", "publicsite")

_checked = set()


def page_views():
    """Our views that show a whole page, as `module.name`, each with one of its routes."""
    return {_name(view): route for route, view in _routes(get_resolver()) if _shows_a_page(view)}


def unchecked_pages(checked_paths):
    checked = set()
    for path in checked_paths:
        try:
            checked.add(_name(resolve(unquote(path)).func))
        except Resolver404:
            continue
    return sorted(f"/{route} ({view})" for view, route in page_views().items() if view not in checked)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item, call):
    from tests.support.browser import checked_paths

    # A report's properties are what reaches the main process when tests run in several.
    item.user_properties.extend(("checked_page", path) for path in checked_paths)
    checked_paths.clear()


def pytest_runtest_logreport(report):
    _checked.update(path for name, path in report.user_properties if name == "checked_page")


def pytest_sessionfinish(session, exitstatus):
    config, option = session.config, session.config.option
    narrowed = option.keyword or option.markexpr or option.collectonly or option.ignore or option.deselect
    is_whole_suite = (
        config.args_source != pytest.Config.ArgsSource.ARGS and not narrowed and not getattr(option, "lf", False)
    )
    if (
        is_whole_suite
        and exitstatus == 0
        and not hasattr(config, "workerinput")
        and (missed := unchecked_pages(_checked))
    ):
        config.get_terminal_writer().line("\nNo test calls check_page on:\n  " + "\n  ".join(missed), red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def _routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from _routes(entry, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.callback


def _bare(view):
    return getattr(view, "view_class", None) or inspect.unwrap(view)


def _name(view):
    return f"{_bare(view).__module__}.{_bare(view).__qualname__}"


def _shows_a_page(view):
    """Whether the view, or a private helper that it calls, names a template that extends a shell."""
    view = _bare(view)
    if view.__module__.partition(".")[0] not in OUR_PACKAGES:
        return False
    source = inspect.getsource(view)
    helpers = [getattr(inspect.getmodule(view), name, None) for name in set(re.findall(r"\b_\w+", source))]
    source += "".join(inspect.getsource(helper) for helper in helpers if inspect.isfunction(helper))
    return "@require_POST" not in source and any(map(_is_a_page, re.findall(r'"(\w[\w/]*/\w+\.html)"', source)))


def _is_a_page(template):
    try:
        return bool(re.search(r"{% extends|<html", get_template(template).template.source))
    except TemplateDoesNotExist:
        return False
