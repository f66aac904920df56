from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from publicsite.selectors.share_links import share_path
from publicsite.services.profiles import set_published
from publicsite.services.share_links import make_share_link


def publish(owner, published=True):
    with owner_scope(owner.pk):
        set_published(Access.of_owner(owner), published=published)
    return f"/u/{owner.handle}/"


def share(owner, tier="recruiter", sources=("profile", "career"), expires_at=None):
    """The link's grant and its path."""
    with owner_scope(owner.pk):
        grant, token = make_share_link(
            Access.of_owner(owner), label="marker-label", tier=Tier.named(tier), sources=sources, expires_at=expires_at
        )
    return grant, share_path(token)


def public_page(me, slug, body, tier="public", source="profile", front=""):
    answer = me.put_page(source=source, slug=slug, markdown=f"---\nvisibility: {tier}\n{front}---\n{body}")
    assert answer["status"] == "saved", answer
