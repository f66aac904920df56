"""What a credential may know about itself."""

from contexts.core.access import Access
from contexts.core.results import Result


class Right(Result):
    source: str
    level: str
    tier: str


class Rights(Result):
    handle: str
    label: str
    time_zone: str
    rules: list[Right]
    site_write: bool
    all_tools: bool
    file_sensitive: bool
    project_facts: bool


def whoami(access: Access) -> Rights:
    # A rule that excludes a source would tell the caller that it exists.
    rules = [
        Right(source=source, level=rule.level.slug, tier=rule.ceiling.slug)
        for source, rule in sorted(access.rules.items())
        if rule.ceiling is not None
    ]
    return Rights(
        handle=access.owner.handle,
        # A share link's label is the owner's note about its reader.
        label="" if access.is_guest else access.author.label,
        time_zone=access.owner.time_zone,
        rules=rules,
        site_write=access.site_write,
        all_tools=access.all_tools,
        file_sensitive=access.file_sensitive,
        project_facts=access.project_facts,
    )
