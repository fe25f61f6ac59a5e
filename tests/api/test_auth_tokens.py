"""Service principals, their secrets and tokens, and a server without authentication."""

import base64
import json
import time

import jwt
import pytest

from support.access import PRINCIPALS, ROLES, TOKENS, WHOAMI, Realm, grant, sign_in
from support.client import error, ok
from support.server import wait_until

EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange"
ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token"


@pytest.fixture
def realm(start_server, tmp_path):
    return Realm(start_server, tmp_path, "--log-level", "debug")


def exchange(server, token, credential=None):
    """As Java's client refreshes: with the token as bearer or, once that expired, with Basic."""
    form = {"grant_type": EXCHANGE, "subject_token": token, "subject_token_type": ACCESS_TOKEN}
    basic = credential and (credential["clientId"], credential["clientSecret"])
    return server.client(token).post(TOKENS, data=form | {"scope": "catalog"}, auth=basic)


def name_of(server, token):
    return ok(server.client(token).get(WHOAMI))["name"]


def refusal_of(server, token):
    response = server.client(token).get(WHOAMI)
    message = error(response, 401, "NotAuthorizedException")
    challenge = 'Bearer realm="lifeboat"' + (', error="invalid_token"' if token else "")
    assert response.headers["WWW-Authenticate"] == challenge
    return message


def segment(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


def test_a_service_signs_in_and_refreshes_on_any_replica(realm):
    credential, replica = realm.credential("etl"), realm.server.replica()
    issued = ok(sign_in(replica, credential))
    assert (issued["token_type"], issued["expires_in"]) == ("bearer", 3600)
    basic = realm.server.client("").post(
        TOKENS,
        data={"grant_type": "client_credentials", "client_secret": ""},  # Empty is as if absent.
        auth=(credential["clientId"], credential["clientSecret"]),
    )
    refreshed = ok(exchange(realm.server, issued["access_token"]))
    assert refreshed["issued_token_type"] == ACCESS_TOKEN
    realm.server.restart()
    for answer in (issued, ok(basic), refreshed):
        for server in (realm.server, replica):
            assert name_of(server, answer["access_token"]) == "etl"


def test_pyiceberg_signs_in_with_a_credential(realm):
    from pyiceberg.exceptions import NoSuchTableError, OAuthError
    from pyiceberg.schema import Schema
    from pyiceberg.types import LongType, NestedField

    credential = realm.credential("etl")
    ok(realm.admin.create_namespace("hr"))
    ok(realm.admin.create_table("hr.pay"))
    ok(realm.admin.create_namespace("sales"))
    ok(grant(realm.admin, "etl", "create", {"namespace": ["sales"]}))

    def connect(secret):
        return realm.server.pyiceberg(
            credential=f"{credential['clientId']}:{secret}",
            **{"oauth2-server-uri": realm.server.url + TOKENS},
        )

    catalog = connect(credential["clientSecret"])
    catalog.create_table("sales.orders", Schema(NestedField(1, "id", LongType())))
    assert catalog.list_namespaces() == [("sales",)]
    with pytest.raises(NoSuchTableError):
        catalog.load_table("hr.pay")
    catalog.drop_table("sales.orders")
    assert ok(realm.admin.deleted("sales.orders"))["deletedBy"] == "etl"
    with pytest.raises(OAuthError, match="invalid_client"):
        connect("wrong")


def test_the_token_route_refuses_in_the_words_of_oauth(realm):
    credential = realm.credential("etl")
    good = {
        "grant_type": "client_credentials",
        "client_id": credential["clientId"],
        "client_secret": credential["clientSecret"],
    }
    cases = [
        (good | {"client_secret": "wrong"}, 401, "invalid_client"),
        (good | {"client_secret": ""}, 401, "invalid_client"),
        (good | {"client_secret": None}, 401, "invalid_client"),
        (good | {"client_id": "etl"}, 401, "invalid_client"),
        (good | {"client_id": None}, 401, "invalid_client"),
        (good | {"grant_type": "password"}, 400, "unsupported_grant_type"),
        (good | {"scope": "x" * 70_000}, 400, "invalid_request"),
        (json.dumps(good), 400, "invalid_request"),
        ("grant_type=client_credentials&client_secret=%zz", 400, "invalid_request"),
        ({"grant_type": EXCHANGE}, 400, "invalid_request"),
        ({"grant_type": EXCHANGE, "subject_token": realm.server.token}, 400, "invalid_request"),
    ]
    anonymous = realm.server.client("")
    for form, status, code in cases:
        assert ok(anonymous.post(TOKENS, data=form), status)["error"] == code, form
    for pair in (b"\xff\x00:\xff", b"no colon"):
        headers = {"Authorization": b"Basic " + base64.b64encode(pair)}
        response = anonymous.post(TOKENS, data="grant_type=client_credentials", headers=headers)
        assert ok(response, 401)["error"] == "invalid_client"


def test_the_token_route_keeps_to_the_form_of_oauth(realm):
    credential = realm.credential("żółw")
    form = {
        "grant_type": "client_credentials",
        "client_id": credential["clientId"],
        "client_secret": credential["clientSecret"],
        "scope": "read-only",
    }
    anonymous = realm.server.client("")
    issued = anonymous.post(TOKENS, data=form)
    assert ok(issued)["scope"] == "catalog"
    assert "no-store" in issued.headers["Cache-Control"] and issued.headers["Pragma"] == "no-cache"

    ok(realm.admin.post("/management/v1/principals/żółw/disable"))
    refusal = ok(anonymous.post(TOKENS, data=form), 401)
    assert refusal["error_description"] == "The principal '??????w' is disabled"


def test_tampered_and_unsigned_tokens_are_refused(realm):
    credential, other = realm.credential("etl"), realm.credential("other")
    token = realm.token(credential)
    assert name_of(realm.server, token) == "etl"
    header, payload, signature = token.split(".")
    claims = jwt.decode(token, options={"verify_signature": False})
    forgeries = [
        f"{header}.{segment(claims | {'sub': other['clientId']})}.{signature}",
        f"{header}.{segment(claims | {'exp': claims['exp'] + 1})}.{signature}",
        f"{header}.{segment(claims | {'sub': chr(0)})}.{signature}",
        f"{header}.{segment([])}.{signature}",
        f"{header}.{payload}.{signature[::-1]}",
        f"{header}.{payload}.",
        f"{segment({'alg': 'none'})}.{payload}.",
        jwt.encode(claims, jwt.Key.load(credential["clientSecret"], "HS256")),
        credential["clientSecret"],
        realm.server.token[:-1],
        realm.server.token + "0",
        "..",
    ]
    for forgery in forgeries:
        assert refusal_of(realm.server, forgery) == "The bearer token is not valid"
        assert ok(exchange(realm.server, forgery), 400)["error"] == "invalid_request"
    for header in (token, f"Basic {token}", "Bearer", ""):
        error(realm.server.client("").get(WHOAMI, headers={"Authorization": header}), 401)


def test_an_expired_token_is_refused_even_from_the_cache(start_server, tmp_path):
    realm = Realm(start_server, tmp_path, "--token-lifetime", "1s")
    ok(realm.admin.create_namespace("sales"))
    ok(realm.admin.create_table("sales.t"))
    credential = realm.credential("etl")
    ok(grant(realm.admin, "etl", "read"))

    def token_that_loaded():
        token = realm.token(credential)
        return realm.server.client(token).load("sales.t").ok and token

    token = wait_until(token_that_loaded)
    expiry = jwt.decode(token, options={"verify_signature": False})["exp"]
    wait_until(lambda: time.time() > expiry)
    assert "expired" in error(realm.server.client(token).load("sales.t"), 401)
    assert ok(exchange(realm.server, token), 400)["error"] == "invalid_request"
    assert ok(exchange(realm.server, token, credential))["access_token"] != token


@pytest.mark.parametrize("action", ["rotate", "disable", "delete"])
def test_tokens_stop_on_every_replica_with_the_next_request(realm, action):
    admin, credential = realm.admin, realm.credential("etl")
    ok(grant(admin, "etl", "read"))
    ok(admin.create_namespace("sales"))
    ok(admin.create_table("sales.t"))
    token, replica = realm.token(credential), realm.server.replica()
    for _ in range(2):
        ok(replica.client(token).load("sales.t"))
    ok(realm.server.client(token).load("sales.t"))

    path = f"{PRINCIPALS}/etl"
    answer = ok(admin.delete(path) if action == "delete" else admin.post(f"{path}/{action}"))
    error(replica.client(token).load("sales.t"), 401)
    error(realm.server.client(token).drop("sales.t"), 401)
    ok(sign_in(replica, credential), 401)
    ok(exchange(replica, token), 400)

    if action == "disable":
        ok(admin.post(f"{path}/enable"))
        refusal_of(replica, token)
    if action != "delete":
        ok(replica.client(realm.token(credential | answer)).load("sales.t"))


def test_principals_and_roles_are_listed_without_secrets(realm):
    admin, credential = realm.admin, realm.credential("grants")
    ok(admin.post(ROLES, {"name": "/data/Domain Users"}))
    role = f"{ROLES}/%2Fdata%2FDomain%20Users"
    ok(admin.put(f"{role}/members/grants"))
    shown = {key: value for key, value in credential.items() if key != "clientSecret"}
    assert ok(admin.get(f"{PRINCIPALS}/grants")) == shown | {"roles": ["/data/Domain Users"]}
    assert ok(admin.get(f"{role}/members"))["principals"] == [shown]
    assert ok(admin.get(ROLES))["roles"] == [{"name": "/data/Domain Users"}, {"name": "admin"}]
    first = ok(admin.get(PRINCIPALS, params={"pageSize": 1}))
    assert first["principals"] == [{"name": "admin", "type": "built-in", "disabled": False}]
    rest = ok(admin.get(PRINCIPALS, params={"pageToken": first["nextPageToken"]}))
    assert rest == {"principals": [shown], "nextPageToken": None}

    for name in ("grants", "admin"):
        error(admin.post(PRINCIPALS, {"name": name}), 409, "AlreadyExistsException")
    for name in ("", "oidc:ana", "anonymous", "a\nb", "x" * 600, 7, None):
        error(admin.post(PRINCIPALS, {"name": name}), 400)


def test_the_admin_role_makes_administrators_who_cannot_lock_all_out(realm):
    ops = realm.principal("ops")
    ok(realm.admin.put(f"{ROLES}/admin/members/ops"))
    assert ok(ops.get(WHOAMI)) == {
        "name": "ops",
        "admin": True,
        "roles": ["admin"],
        "authenticated": True,
    }
    for name in ("admin", "ops"):
        error(ops.delete(f"{PRINCIPALS}/{name}"), 409)
        error(ops.post(f"{PRINCIPALS}/{name}/disable"), 409)
        error(ops.delete(f"{ROLES}/admin/members/{name}"), 409)
    error(ops.delete(f"{ROLES}/admin"), 409)
    error(ops.post(f"{PRINCIPALS}/admin/rotate"), 409)
    ok(realm.admin.delete(f"{ROLES}/admin/members/ops"))
    error(ops.get(PRINCIPALS), 403)


def test_no_secret_is_logged_stored_or_repeated(realm):
    admin, server = realm.admin, realm.server
    first = realm.credential("etl")
    token = realm.token(first)
    name_of(server, token)
    second = ok(admin.post(f"{PRINCIPALS}/etl/rotate", headers={"Idempotency-Key": "once"}))
    secret = second["clientSecret"]
    responses = [
        sign_in(server, first),
        sign_in(server, {"clientId": secret, "clientSecret": secret}),
        exchange(server, token),
        server.client(token).get(WHOAMI),
        server.client("").get(WHOAMI, params={"access_token": server.token}),
        server.client("").post(TOKENS, data=f"grant_type={secret}"),
        server.client("").post(TOKENS, data=f"client_secret={secret}%"),
        admin.get(f"{admin.management}/events"),
        admin.get(PRINCIPALS),
        admin.get("/metrics"),
    ]
    stored = [server.sql(f"SELECT * FROM {name}") for name in ("grantee", "idempotency_key")]
    everything = repr([stored, [(each.headers, each.text) for each in responses]]) + server.log()
    assert TOKENS in server.log()
    for hidden in (first["clientSecret"], secret, token.split(".")[2], server.token):
        assert hidden not in everything


@pytest.mark.databases("sqlite")
def test_without_authentication_only_local_pages_and_programs_are_served(server, api):
    foreign = [
        {"Host": "attacker.invalid"},
        {"Host": f"127.0.0.1.attacker.invalid:{server.port}"},
        {"Origin": "https://attacker.invalid"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Origin": "null"},
    ]
    for headers in foreign:
        error(api.get("/v1/config", headers=headers), 403)
        error(api.post(f"{api.catalog}/namespaces", {"namespace": ["a"]}, headers=headers), 403)
    for headers in ({}, {"Origin": server.url}, {"Host": f"localhost:{server.port}"}):
        assert ok(api.get(WHOAMI, headers=headers))["authenticated"] is False
    refused = ok(sign_in(server, {"clientId": "a", "clientSecret": "b"}), 400)
    assert "Authentication is off" in refused["error_description"]


@pytest.mark.databases("sqlite")
def test_with_authentication_any_host_name_is_served(realm):
    ok(realm.admin.get(WHOAMI, headers={"Host": "catalog.invalid"}))
