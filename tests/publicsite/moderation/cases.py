from publicsite.moderation.models import Decision, Report
from tests.grants.oauth.program import caller

OFFER = "profile/offer"


def report(owner, query=f"page={OFFER}", details="Looks like a scam"):
    """A new visitor reports something. Gives the report's path in the console."""
    response = caller().post(f"/report/{owner.handle}/?{query}", {"category": "spam", "details": details})
    assert response.status_code == 302
    return f"/admin/reports/{Report.objects.filter(owner=owner).latest('pk').pk}/"


def account_path(owner):
    return f"/admin/accounts/{owner.handle}/"


def decide(moderator, path, measure, reason="Scams are not allowed", **fields):
    response = moderator.post(path, {"measure": measure, "reason": reason, **fields})
    assert response.status_code == 302, response.context["form"].errors
    return Decision.objects.latest("pk")


def reinstate(moderator, decision):
    response = moderator.post(f"/admin/decisions/{decision.pk}/", {"reason": "Our mistake", "reinstate": ""})
    assert response.status_code == 302


def notice_path(decision):
    return f"/app/public/notices/{decision.pk}/"
