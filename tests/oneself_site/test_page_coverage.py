from tests.support.page_coverage import page_views, unchecked_pages


def test_pages_are_told_from_fragments_and_actions():
    routes = set(page_views().values())
    assert {"", "app/pages/", "app/search/", "app/pages/<str:source>/<str:slug>/edit/"} <= routes
    assert not {"app/pages/preview/", "app/facts/forget/", "healthz"} & routes


def test_a_page_counts_as_checked_by_any_of_its_addresses():
    missed = unchecked_pages(["/app/pages/profile/%E5%AE%B6/edit/", "/nowhere/"])
    assert not any("editor.edit" in page for page in missed)
    assert any("editor.new" in page for page in missed)
