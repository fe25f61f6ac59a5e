"""Bearer tokens from a real OpenID Connect provider."""

import time

import jwt
import pytest

from support.access import PRINCIPALS, ROLES, TOKENS, WHOAMI, Realm, grant
from support.client import error, ok
from support.oidc_provider import AUDIENCE, OidcProvider
from support.server import wait_until

USERS = {
    "ana": {"groups": ["analysts", "unknown"], "email": "ana@example.com"},
    "admin": {"groups": ["admin"], "email": "ana@example.com"},
    "olu": {"groups": ["platform"]},
}


@pytest.fixture
def provider(tmp_path):
    with OidcProvider(tmp_path, USERS) as provider:
        yield provider


def flags_for(provider):
    return ["--oidc-issuer", provider.issuer, "--oidc-audience", AUDIENCE]


@pytest.fixture
def realm(start_server, tmp_path, provider):
    return Realm(start_server, tmp_path, *flags_for(provider))


def whoami(server, token):
    return server.client(token).get(WHOAMI)


def test_a_user_becomes_a_principal_with_the_roles_of_its_groups(realm, provider):
    admin, token = realm.admin, provider.token("ana")
    ok(admin.create_namespace("sales"))
    ok(admin.create_table("sales.t"))
    ana = realm.server.client(token)
    error(ana.load("sales.t"), 404)

    ok(admin.post(ROLES, {"name": "analysts"}))
    ok(admin.post(f"{admin.management}/grants", {"role": "analysts", "privilege": "read"}))
    ok(ana.load("sales.t"))
    error(ana.drop("sales.t"), 403)
    ok(grant(admin, "oidc:ana", "drop"))
    ok(realm.server.replica().client(token).drop("sales.t"))
    assert ok(ana.deleted("sales.t"))["deletedBy"] == "oidc:ana"
    assert ok(ana.get(WHOAMI))["roles"] == ["analysts"]

    disabled = ok(admin.post(f"{PRINCIPALS}/oidc:ana/disable"))
    assert (disabled["issuer"], disabled["subject"]) == (provider.issuer, "ana")
    for each in (token, provider.token("ana")):
        assert "disabled" in error(whoami(realm.server, each), 401)


def test_only_the_setting_makes_a_group_administrators(start_server, provider):
    server = start_server(*flags_for(provider), "--oidc-admin-group", "platform")
    error(whoami(server, ""), 401)
    impostor = ok(whoami(server, provider.token("admin")))
    assert (impostor["name"], impostor["admin"], impostor["roles"]) == ("oidc:admin", False, [])
    olu = server.client(provider.token("olu"))
    ok(olu.post(PRINCIPALS, {"name": "etl"}))
    events = ok(olu.get(f"{olu.management}/events"))["events"]
    assert [event["details"]["principal"] for event in events] == ["etl", "oidc:olu", "oidc:admin"]


def test_a_second_user_of_a_name_gets_nothing_of_the_first(start_server, tmp_path, provider):
    realm = Realm(start_server, tmp_path, *flags_for(provider), "--oidc-name-claim", "email")
    assert ok(whoami(realm.server, provider.token("ana")))["name"] == "oidc:ana@example.com"
    ok(realm.admin.put(f"{ROLES}/admin/members/oidc:ana@example.com"))
    second = ok(whoami(realm.server, provider.token("admin")))
    assert second["name"].startswith("oidc:ana@example.com~") and not second["admin"]
    assert '"email"' in error(whoami(realm.server, provider.token("olu")), 401)


@pytest.mark.databases("sqlite")
def test_bad_tokens_are_refused(realm, provider):
    token = provider.token("ana")
    claims = jwt.decode(token, options={"verify_signature": False})
    shared_key = jwt.Key.load("k" * 32, "HS256")
    ok(whoami(realm.server, provider.sign(claims)))
    header, _, signature = token.split(".")
    now = int(time.time())
    cases = [
        (provider.token("ana", "urn:another-service"), "audience"),
        (provider.sign(claims | {"exp": now - 1}), "expired"),
        (provider.sign(claims | {"nbf": now + 3000}), "not valid yet"),
        (provider.sign(claims | {"iss": provider.issuer + "/other"}), "issuer"),
        (provider.sign(claims | {"iss": "lifeboat"}), "not valid"),
        (f"{header}.{provider.token('olu').split('.')[1]}.{signature}", "not valid"),
        (jwt.encode(claims, None, "none"), "must be signed"),
        (jwt.encode(claims, shared_key, "HS256", {"kid": "first"}), "must be signed"),
    ]
    for bad, message in cases:
        assert message in error(whoami(realm.server, bad), 401)
    form = {"grant_type": "urn:ietf:params:oauth:grant-type:token-exchange", "subject_token": token}
    assert ok(realm.server.client(token).post(TOKENS, data=form), 400)["error"] == "invalid_request"
    assert signature not in realm.server.log()


@pytest.mark.databases("sqlite")
def test_a_new_key_is_taken_and_the_retired_one_stops(realm, provider):
    old = provider.token("ana")
    ok(whoami(realm.server, old))
    provider.stop()
    provider.replace_key("second")
    provider.start()
    new = provider.token("ana")
    wait_until(lambda: whoami(realm.server, new).ok, "the new key")
    error(whoami(realm.server, old), 401)


@pytest.mark.databases("sqlite")
def test_a_provider_that_is_away_is_no_fault_of_the_caller(realm, provider):
    ana, olu = provider.token("ana"), provider.token("olu")
    ok(whoami(realm.server, ana))
    provider.stop()
    ok(whoami(realm.server, olu))

    realm.server.restart()
    assert "provider" in error(whoami(realm.server, ana), 503, "ServiceUnavailableException")
    ok(realm.admin.get(WHOAMI))
