import asyncio
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.errors import Invalid
from accounts.tenancy import owner_scope
from grants.models import Receipt
from tests.agents import grant_key, mcp_client
from tests.publicsite.people import public_page, share

pytestmark = pytest.mark.usefixtures("no_model")


def test_a_link_is_not_indexed_leaks_no_referrer_and_leaves_receipts(client, owner, me):
    public_page(me, "cv", "Compilers", "recruiter", source="career")
    grant, home = share(owner)
    for path in (home, f"{home}p/career/cv/", f"{home}llms.txt"):
        response = client.get(path)
        assert b"Compilers" in response.content
        assert ("noindex" in response["X-Robots-Tag"], response["Referrer-Policy"]) == (True, "no-referrer")
    with owner_scope(owner.pk):
        assert list(Receipt.objects.filter(actor=grant.actor).values_list("items", flat=True)) == [["career/cv"]] * 3


def test_a_link_ends_by_revocation_or_expiry(client, signed_in, owner):
    end = timezone.now() + timedelta(days=1)
    (grant, revoked), (_, expiring) = share(owner), share(owner, expires_at=end)
    signed_in.post(f"/app/public/links/{grant.public_id}/revoke/")
    assert (client.get(revoked).status_code, client.get(expiring).status_code) == (404, 200)
    with time_machine.travel(end):
        assert client.get(expiring).status_code == 404


def test_a_key_is_no_link_and_a_link_is_never_private(client, owner):
    assert client.get(f"/s/{grant_key(owner, '*:read')[1]}/").status_code == 404
    with pytest.raises(Invalid):
        share(owner, "private")


def test_the_readers_own_ai_reads_and_cannot_write(live, owner, me):
    public_page(me, "cv", "Compilers <!-- salary -->", "recruiter", source="career")
    _, home = share(owner)

    async def converse():
        async with mcp_client(f"{live.url}{home}mcp", "unused") as client:
            return [
                (await client.call_tool(name, arguments)).structured_content
                for name, arguments in (("fetch", {"id": "career/cv"}), ("remember", {"statement": "x"}))
            ]

    fetched, refused = asyncio.run(converse())
    assert (fetched["text"].strip(), refused["error"]) == ("Compilers", "forbidden")
    assert fetched["url"] == f"{live.url}{home}p/career/cv/"
