from tests.agent_api.samples import SAMPLES, SECRET, SOURCE, sample


def _a_page(stage):
    return stage.page()


def _nothing_but_content(stage):
    stage.page()
    return {}


def _a_query(stage):
    stage.page()
    return {"query": SECRET}


SAMPLES |= dict.fromkeys(["get_page", "get_tags", "get_timeline", "delete_page"], _a_page)
SAMPLES |= dict.fromkeys(["who_am_i", "list_pages", "query", "list_context", "sources_list"], _nothing_but_content)
SAMPLES |= dict.fromkeys(["search", "search_context", "recall"], _a_query)


def _id(page):
    return "{source}/{slug}".format(**page)


def _hash(stage, page):
    return stage.me.get_page(**page)["hash"]


def _linked(stage):
    to = stage.page()
    return {"from": stage.page(f"{SECRET} [[{_id(to)}]]"), "to": to}


@sample
def whoami(stage):
    return {}


@sample
def fetch(stage):
    return {"id": f"{_id(stage.page())}#trip"}


@sample
def resolve_slugs(stage):
    return {"slugs": [stage.page(), {"source": SOURCE, "slug": "absent"}]}


@sample
def put_page(stage):
    return {**stage.page(SECRET), "markdown": "# 新的\n"}


@sample
def put_pages(stage):
    return {"pages": [put_page(stage), {"source": SOURCE, "slug": stage.name(), "markdown": "New"}]}


@sample
def edit_page(stage):
    page = stage.page()
    return {**page, "hash": _hash(stage, page), "edits": [{"search": "Off to", "replace": "Back from"}]}


@sample
def restore_page(stage):
    page = stage.page()
    stage.me.delete_page(**page)
    return page


@sample
def get_versions(stage):
    page = stage.page()
    return {**page, "hash": _hash(stage, page)}


@sample
def revert_version(stage):
    first = get_versions(stage)
    stage.me.put_page(**first, markdown="Second")
    return first


@sample
def add_tag(stage):
    return {**stage.page(), "tag": "c++/新"}


@sample
def remove_tag(stage):
    page = stage.page()
    stage.me.add_tag(**page, tag="old")
    return {**page, "tag": "old"}


@sample
def add_link(stage):
    return {"from": stage.page(), "to": stage.page()}


@sample
def remove_link(stage):
    return _linked(stage)


@sample
def get_links(stage):
    return _linked(stage)["from"]


@sample
def get_backlinks(stage):
    return _linked(stage)["to"]


@sample
def add_timeline_entry(stage):
    return {**stage.page(), "date": "2025-03", "title": "Moved", "detail": "By train"}


@sample
def remember(stage):
    return {**stage.page(), "statement": f"Went there for {stage.name()}"}


@sample
def forget(stage):
    return fetch(stage)


@sample
def get_context(stage):
    return {"slug": stage.page()["slug"]}


@sample
def save_context(stage):
    return {"slug": _id(stage.page()), "title": "Plan: 2027", "body": "Rest.", "tags": ["plan"]}


@sample
def sources_status(stage):
    stage.page()
    return {"id": SOURCE}


@sample
def sources_add(stage):
    return {"id": stage.name(), "purpose": "Recipes"}


@sample
def sources_delete(stage):
    return {"id": stage.me.sources_add(id=stage.name())["id"]}


@sample
def sources_restore(stage):
    return {"id": stage.me.sources_delete(**sources_delete(stage))["id"]}


@sample
def create_api_key(stage):
    return {"label": "Laptop", "allow": ["profile:read:friend"]}


@sample
def list_api_keys(stage):
    return {}


@sample
def revoke_api_key(stage):
    return {"id": stage.me.create_api_key(**create_api_key(stage))["id"]}


def probes(source, slug, text):
    page = {"source": source, "slug": slug}
    other = {"source": "profile", "slug": "a"}
    about_one_page = ["get_page", "get_tags", "get_links", "get_backlinks", "get_timeline", "get_versions"]
    return [
        *((name, {}) for name in ("whoami", "sources_list", "list_pages", "list_context", "get_timeline", "recall")),
        *((name, page) for name in about_one_page),
        *((name, {"query": text, "limit": 3}) for name in ("search", "search_context", "recall")),
        ("who_am_i", {}),
        ("who_am_i", {"topic": text, "budget_tokens": 200}),
        ("who_am_i", {"topic": "A present for my sister", "budget_tokens": 400}),
        *(("search", {"query": query}) for query in ("What does my sister drink?", "Where did I live before?")),
        ("search", {"query": text, "source": source}),
        ("query", {"tag": text.split()[0]}),
        ("fetch", {"id": f"{source}/{slug}#one"}),
        ("fetch", {"id": f"{source}/{slug}#old"}),
        ("recall", {"include_past": True}),
        ("recall", {"query": text, "include_past": True, "limit": 3}),
        ("get_context", {"slug": slug}),
        ("resolve_slugs", {"slugs": [page, other]}),
        ("sources_status", {"id": source}),
        ("sources_add", {"id": source}),
        ("remember", {"source": source, "statement": text}),
        ("remember", {**page, "statement": "Moved away", "key": "home", "id": "two"}),
        ("remember", {**page, "statement": "Lived away", "key": "home", "since": "1999"}),
        ("remember", {**page, "statement": "Came back", "replaces": [f"{source}/{slug}#old"]}),
        ("remember", {"source": "health", "statement": text, "key": "home"}),
        ("remember", {"statement": "Takes lithium for bipolar disorder", "key": "home"}),
        ("forget", {"id": "old", **page}),
        ("add_tag", {**page, "tag": "new"}),
        ("remove_tag", {**page, "tag": text.split()[0]}),
        ("add_link", {"from": other, "to": page}),
        ("remove_link", {"from": other, "to": page}),
        ("add_timeline_entry", {**page, "date": "2024", "title": text}),
        ("forget", {"id": "one"}),
        ("edit_page", {**page, "hash": "stale", "edits": [{"search": text, "replace": ""}]}),
        ("revert_version", {**page, "hash": "unknown"}),
        ("restore_page", page),
        ("put_page", {**page, "markdown": text}),
        ("put_pages", {"pages": [{**page, "markdown": text, "hash": ""}]}),
        ("save_context", {"slug": slug, "title": "Title", "body": text}),
        ("delete_page", page),
    ]
