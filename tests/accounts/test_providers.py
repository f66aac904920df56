import httpx2
import pytest
from allauth.socialaccount.models import SocialAccount
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from playwright.sync_api import expect

from accounts.models import User
from accounts.reauthentication import SIGNED_IN_AT
from oneself_site.settings.environment import env
from oneself_site.settings.providers import _providers
from tests.accounts.mock_provider import CLIENT_ID, SECRET, MockProvider
from tests.accounts.newcomer import choose_password, handle_in, link_in
from tests.grants.oauth.person import listening
from tests.support.browser import check_page, check_response

pytestmark = pytest.mark.usefixtures("db", "no_rate_limits")

OIDC, GITHUB = "/accounts/oidc/sso/login/", "/accounts/github/login/"


@pytest.fixture
def provider(settings, monkeypatch, handle):
    with listening(MockProvider) as server:
        server.origin = f"http://127.0.0.1:{server.server_port}"
        server.person = {"sub": handle, "email": f"{handle}@example.com", "email_verified": True}
        server.environment = {
            "ONESELF_OIDC_URL": server.origin,
            "ONESELF_OIDC_NAME": "Mock ID",
            **{f"ONESELF_{name}_CLIENT_ID": CLIENT_ID for name in ("OIDC", "GITHUB")},
            **{f"ONESELF_{name}_SECRET": SECRET for name in ("OIDC", "GITHUB")},
        }
        monkeypatch.setattr(env, "ENVIRON", server.environment)
        settings.SOCIALACCOUNT_PROVIDERS = _providers()
        paths = {"authorize": "authorize", "access_token": "token", "profile": "user", "emails": "user/emails"}
        for name, path in paths.items():
            monkeypatch.setattr(GitHubOAuth2Adapter, f"{name}_url", f"{server.origin}/{path}")
        yield server


def visit_provider(client, url=OIDC):
    return client.get(httpx2.get(client.post(url).url, trust_env=False).headers["Location"])


def sign_up_with(provider, client, handle, url=OIDC, **fields):
    form = visit_provider(client, url).url
    return client.post(form, {"username": handle, "email": provider.person["email"], **fields})


def test_no_provider_is_shown_or_answers_until_it_is_set_up(client):
    response = client.get("/accounts/login/")
    assert ("Continue with" in response.text, "form-action" in response["Content-Security-Policy"]) == (False, True)
    assert {client.post(url + end).status_code for url in (OIDC, GITHUB) for end in ("", "callback/")} == {404}


def test_google_needs_both_of_its_variables(client, settings, monkeypatch):
    monkeypatch.setattr(env, "ENVIRON", {"ONESELF_GOOGLE_CLIENT_ID": CLIENT_ID})
    with pytest.raises(ImproperlyConfigured, match="ONESELF_GOOGLE_SECRET"):
        _providers()
    env.ENVIRON["ONESELF_GOOGLE_SECRET"] = SECRET
    settings.SOCIALACCOUNT_PROVIDERS = _providers()
    assert "Continue with Google" in client.get("/accounts/signup/").text


@pytest.mark.parametrize("url", [OIDC, GITHUB])
def test_a_verified_address_needs_no_mail_and_signs_in_again(provider, client, handle, url, with_mail, mailoutbox):
    assert sign_up_with(provider, client, handle, url).url == "/app/welcome/"
    assert (mailoutbox, User.objects.get(handle=handle).emailaddress_set.count()) == ([], 1)

    later = Client()
    assert visit_provider(later, f"{url}?next=/app/connect/").url == "/app/connect/"
    assert handle_in(later) == handle


@pytest.mark.parametrize("verified", [True, False])
@pytest.mark.parametrize("mail", [True, False])
def test_a_matching_address_never_joins_an_account(provider, client, owner, handle, request, verified, mail):
    if mail:
        request.getfixturevalue("with_mail")
    provider.person |= {"email": owner.email, "email_verified": verified}

    sign_up_with(provider, client, handle)

    assert (handle_in(client), SocialAccount.objects.filter(uid=handle).exists()) == (None, False)


@pytest.mark.parametrize("way", ["confirms", "resets"])
def test_an_unverified_address_gives_no_way_into_its_owners_account(provider, handle, with_mail, mailoutbox, way):
    provider.person["email_verified"] = False
    mallory, kim = Client(), Client()
    sign_up_with(provider, mallory, handle)
    assert handle_in(mallory) is None

    if way == "resets":
        kim.post("/accounts/password/reset/", {"email": provider.person["email"]})
        choose_password(kim, link_in(mailoutbox[1]), "what kim chose herself")
    kim.post(link_in(mailoutbox[0]))
    visit_provider(mallory)

    assert handle_in(mallory) is None


def test_an_unverified_address_is_confirmed_by_mail(provider, client, handle, with_mail, mailoutbox):
    provider.person["email_verified"] = False
    sign_up_with(provider, client, handle)
    client.post(link_in(mailoutbox[0]))
    assert (handle_in(client), SocialAccount.objects.filter(uid=handle).exists()) == (handle, True)


def test_a_provider_is_added_from_inside_an_account(provider, signed_in, owner):
    visit_provider(signed_in, f"{OIDC}?process=connect")

    later = Client()
    visit_provider(later)
    assert handle_in(later) == owner.handle


def test_the_sign_up_policy_holds_for_providers(provider, client, handle, settings):
    settings.ONESELF_SIGNUP = "invitation"
    assert "Ask for a new invitation" in sign_up_with(provider, client, handle, invitation="guess").text
    settings.ONESELF_SIGNUP = "closed"
    assert "closed" in visit_provider(client).text
    assert not User.objects.filter(handle=handle).exists()


def test_without_a_password_a_key_asks_for_the_provider_again(provider, client, handle, open_page):
    sign_up_with(provider, client, handle)
    session = client.session
    session[SIGNED_IN_AT] -= 3600
    session.save()

    asked = client.get("/app/connections/new-key/", follow=True)
    check_response(open_page(), asked)

    back = visit_provider(client, f"{OIDC}?{asked.request['QUERY_STRING']}")
    assert "Make the key" in client.get(back.url).text


def test_a_provider_that_refuses_or_is_down_is_explained(provider, client, settings, open_page):
    [app] = settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"]
    app["secret"] = "wrong"
    assert "did not work" in visit_provider(client).text

    provider.shutdown()
    provider.socket.close()
    down = client.post(OIDC)
    assert "did not work" in down.text
    check_response(open_page(), down)


def test_signing_up_with_a_provider_in_a_browser(provider, start_live, open_page, handle):
    oidc = {name: value for name, value in provider.environment.items() if "OIDC" in name}
    with start_live(**oidc) as live:
        page = open_page(url=live.url)
        page.goto("/accounts/login/?next=/accounts/3rdparty/")
        check_page(page, "login-with-provider")
        page.get_by_role("button", name="Continue with Mock ID").click()
        page.get_by_label("Handle").fill(handle)
        check_page(page)
        page.get_by_role("button", name="Sign up").click()
        expect(page.get_by_role("link", name="Sign-in providers")).to_have_attribute("aria-current", "page")
        check_page(page)
    assert "code_challenge" in provider.asked
