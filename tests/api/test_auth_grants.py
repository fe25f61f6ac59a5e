"""Who may grant what, and what a grant does and does not reach."""

import json
from pathlib import Path

import pytest

from support.access import (
    PRINCIPALS,
    ROLES,
    Realm,
    grant,
    grants,
    on_namespace,
    on_table,
    revoke,
)
from support.client import error, ok

SALES = on_namespace("sales")
ORDERS = on_table("sales.orders")


@pytest.fixture
def realm(start_server, tmp_path):
    realm = Realm(start_server, tmp_path)
    ok(realm.admin.create_namespace("sales"))
    ok(realm.admin.create_table("sales.orders"))
    return realm


def home_of(realm, name):
    """A namespace that the principal owns."""
    ok(realm.admin.create_namespace("homes"))
    ok(grant(realm.admin, name, "create", on_namespace("homes")))
    ok(realm.server.client(realm.tokens[name]).create_namespace(["homes", name]))
    return f"homes.{name}"


@pytest.mark.parametrize("scope", [None, SALES, ORDERS], ids=["warehouse", "namespace", "table"])
def test_a_grant_and_its_revocation_hold_at_once_on_every_replica(realm, scope):
    here = realm.principal("etl")
    there = realm.server.replica().client(realm.tokens["etl"])
    for _ in range(2):
        error(there.load("sales.orders"), 404)
        ok(grant(realm.admin, "etl", "read", scope))
        for client in (here, here, there, there):  # The second load comes from the cache.
            ok(client.load("sales.orders"))
        ok(revoke(realm.admin, "etl", "read", scope))
        for client in (there, here):
            error(client.load("sales.orders"), 404)
            assert client.head(client.table_path("sales.orders")).status_code == 404


def test_a_remembered_caller_drops_and_renames_by_the_rules_of_the_moment(realm):
    admin, etl = realm.admin, realm.principal("etl")
    elsewhere = realm.server.replica().client()
    for privilege in ("drop", "create"):
        ok(grant(admin, "etl", privilege, SALES))
    changes = (
        lambda: etl.rename("sales.orders", "sales.moved"),
        lambda: etl.drop("sales.orders"),
    )
    for change in changes:
        ok(grant(elsewhere, "etl", "drop", SALES))
        ok(etl.load("sales.orders"))  # Now the server remembers what it may do.
        ok(revoke(elsewhere, "etl", "drop", SALES))
        error(change(), 403)
    ok(grant(elsewhere, "etl", "drop", SALES))
    ok(etl.drop("sales.orders"))


def test_a_role_passes_on_its_grants_while_the_membership_lasts(realm):
    admin, ana = realm.admin, realm.principal("ana")
    ok(admin.post(ROLES, {"name": "analysts"}))
    ok(admin.post(f"{admin.management}/grants", {"role": "analysts", "privilege": "read", **SALES}))
    membership = f"{ROLES}/analysts/members/ana"
    for ending in (membership, f"{ROLES}/analysts"):
        ok(admin.put(membership))
        ok(ana.load("sales.orders"))
        ok(admin.delete(ending))
        error(ana.load("sales.orders"), 404)
    assert grants(admin) == []


def test_grants_reach_down_and_lists_show_only_the_way_there(realm):
    admin = realm.admin
    for namespace in ("sales.eu.north", "sales.us", "hr"):
        ok(admin.create_namespace(namespace, properties={"secret": "yes"}))
    ok(admin.create_table("sales.eu.north.t"))
    ok(admin.create_view("sales.v"))
    ana = realm.principal("ana", "read", on=on_namespace("sales.eu"))
    ok(grant(admin, "ana", "describe", on_table("sales.v", "view")))

    def children(parent):
        return ok(ana.get(f"{ana.catalog}/namespaces", params={"parent": parent}))["namespaces"]

    ok(ana.load("sales.eu.north.t"))
    assert children("") == [["sales"]]
    assert children("sales") == [["sales", "eu"]]
    assert (ana.names("sales"), ana.names("sales", kind="views")) == ([], ["v"])
    error(ana.get(ana.namespace_path("sales.us")), 404)


def test_grants_follow_a_table_through_rename_and_undrop_but_not_its_name(realm):
    admin, ana = realm.admin, realm.principal("ana", "read", on=ORDERS)
    ok(admin.rename("sales.orders", "sales.moved"))
    ok(admin.create_table("sales.orders"))
    ok(ana.load("sales.moved"))
    error(ana.load("sales.orders"), 404)

    ok(admin.drop("sales.moved"))
    ok(admin.undrop("sales.moved"))
    ok(ana.load("sales.moved"))

    for policy in ({"droppedNames": "release"}, {"enabled": False}):
        ok(admin.put(f"{admin.management}/policy", policy))
        ok(grant(admin, "ana", "read", on_table("sales.moved")))
        ok(admin.drop("sales.moved"))
        ok(admin.create_table("sales.moved"))
        error(ana.load("sales.moved"), 404)


def test_a_revived_namespace_has_its_grants(realm):
    admin, ana = realm.admin, realm.principal("ana", "read", on=SALES)
    ok(admin.drop("sales.orders"))
    ok(admin.drop_namespace("sales"))
    ok(admin.undrop("sales.orders"))
    ok(ana.load("sales.orders"))


def test_a_namespace_revived_under_a_new_parent_has_its_grants(realm):
    admin = realm.admin
    ok(admin.create_namespace("a.b"))
    ok(admin.create_table("a.b.t"))
    ana = realm.principal("ana", "read", on=on_namespace("a.b"))
    ok(admin.drop("a.b.t"))
    for namespace in ("a.b", "a"):
        ok(admin.drop_namespace(namespace))
    ok(admin.create_namespace("a"))
    error(ana.load("a.b.t"), 404)
    ok(admin.undrop("a.b.t"))
    ok(ana.load("a.b.t"))


def test_a_namesake_principal_inherits_nothing(realm):
    first = realm.principal("etl", "create", on=SALES)
    ok(first.create_table("sales.own"))
    ok(realm.admin.delete(f"{PRINCIPALS}/etl"))
    error(first.load("sales.own"), 401)
    error(realm.principal("etl").load("sales.own"), 404)


def test_an_owner_grants_all_but_purge_and_govern(realm):
    owner, ana = realm.principal("owner", "create", on=SALES), realm.principal("ana")
    ok(owner.create_table("sales.own"))
    own = on_table("sales.own")
    for privilege in ("describe", "read", "write", "drop", "restore"):
        ok(grant(owner, "ana", privilege, own))
    for privilege in ("purge", "govern"):
        assert privilege in error(grant(owner, "owner", privilege, own), 403)
        ok(grant(realm.admin, "admin", privilege, own))
        error(revoke(owner, "admin", privilege, own), 403)
    for scope in (ORDERS, SALES, None):
        error(grant(owner, "ana", "describe", scope), 403)
    error(grant(ana, "owner", "read", own), 403)  # Holding a privilege is no right to pass it on.


def test_a_governor_grants_no_more_than_it_holds(realm):
    governor = realm.principal("governor", "govern", "read", on=SALES)
    realm.principal("ana")
    for privilege in ("describe", "read", "govern"):
        ok(grant(governor, "ana", privilege, ORDERS))
    for privilege in ("write", "create", "drop", "restore", "purge"):
        error(grant(governor, "governor", privilege, ORDERS), 403)
    error(grant(governor, "ana", "read"), 403)


def test_restore_undrops_but_does_not_repeat_the_drop(realm):
    restorer = realm.principal("restorer", "restore", on=ORDERS)
    error(restorer.drop("sales.orders"), 403)
    ok(realm.admin.drop("sales.orders"))
    error(restorer.drop("sales.orders"), 403)
    ok(restorer.undrop("sales.orders"))


def test_grants_on_what_is_deleted_can_be_given_and_taken(realm):
    admin, ana = realm.admin, realm.principal("ana", "restore", on=SALES)
    ok(admin.drop("sales.orders"))
    deletion_id = ok(ana.deleted("sales.orders"))["deletionId"]
    ok(admin.drop_namespace("sales"))
    ok(admin.create_namespace("sales"))
    ok(revoke(admin, "ana", "restore", SALES))
    error(ana.deleted("sales.orders"), 404)

    ok(grant(admin, "ana", "restore", ORDERS))
    ok(ana.deleted("sales.orders"))
    ok(admin.create_table("sales.orders"))
    [listed] = grants(admin)
    assert listed["deletionId"] == deletion_id
    error(revoke(admin, "ana", "restore", ORDERS), 404)  # That now means the live table.
    ok(admin.post(f"{admin.management}/grants/revoke", listed))
    error(ana.deleted("sales.orders"), 404)


def test_the_list_filters_pages_and_shows_each_caller_its_share(realm):
    admin = realm.admin
    ok(admin.create_namespace("sales.eu"))
    ok(admin.create_namespace("sales2"))
    ana, governor = realm.principal("ana"), realm.principal("governor")
    everything = [
        {"principal": "ana", "privilege": "describe"},
        {"principal": "governor", "privilege": "govern", **SALES},
        {"principal": "ana", "privilege": "read", **ORDERS},
        {"role": "admin", "privilege": "read", **on_namespace("sales.eu")},
        {"principal": "admin", "privilege": "read", **on_namespace("sales2")},
    ]
    for body in [*everything, everything[0]]:
        ok(admin.post(f"{admin.management}/grants", body))

    paged, token = [], ""
    while token is not None:
        query = {"pageSize": 2, "pageToken": token}
        page = ok(admin.get(f"{admin.management}/grants", params=query))
        paged, token = paged + page["grants"], page["nextPageToken"]
    assert paged == everything
    assert grants(admin, namespace="sales") == grants(governor) == everything[1:4]
    assert grants(admin, namespace="sales", table="orders") == [everything[2]]
    assert grants(admin, role="admin") == [everything[3]]
    assert grants(admin, principal="ana") == grants(ana) == [everything[0], everything[2]]


def test_a_request_that_lost_a_field_grants_nothing(realm):
    admin = realm.admin
    realm.principal("ana")
    good = {"principal": "ana", "privilege": "read", **ORDERS}
    faults = [
        {"table": None},
        {"table": ""},
        {"tabel": "orders"},
        {"view": "orders"},
        {"role": "admin"},
        {"principal": "a\0b"},
        {"privilege": "all"},
        {"namespace": None},
        {"namespace": []},
        {"namespace": "sales"},
        {"deletionId": None},
    ]
    bodies = [good | fault for fault in faults]
    bodies += [{k: v for k, v in good.items() if k != key} for key in good.keys() - {"table"}]
    for body in bodies:
        error(admin.post(f"{admin.management}/grants", body), 400)
    assert "bob" in error(grant(admin, "bob", "read"), 404)
    assert grants(admin) == []


def test_changes_are_logged_once_each(realm):
    admin = realm.admin
    realm.principal("ana", "read", "read", on=ORDERS)
    ok(revoke(admin, "ana", "read", ORDERS))
    ok(admin.post(ROLES, {"name": "bi"}))
    ok(admin.put(f"{ROLES}/bi/members/ana"))
    for verb in ("rotate", "disable", "disable", "enable"):
        ok(admin.post(f"{PRINCIPALS}/ana/{verb}"))
    ok(admin.delete(f"{PRINCIPALS}/ana"))
    events = ok(admin.get(f"{admin.management}/events"))["events"]
    ana = {"principal": "ana"}
    assert [(event["action"], event["details"]) for event in reversed(events[:-2])] == [
        ("create-principal", ana),
        ("grant", ana | {"privilege": "read"}),
        ("revoke", ana | {"privilege": "read"}),
        ("create-role", {"role": "bi"}),
        ("add-member", ana | {"role": "bi"}),
        ("rotate-principal", ana),
        ("disable-principal", ana),
        ("enable-principal", ana),
        ("delete-principal", ana),
    ]


@pytest.mark.parametrize("retained", [False, True], ids=["live", "retained"])
def test_no_location_or_registered_file_reaches_anothers_table(realm, retained):
    theirs = ok(realm.admin.load("sales.orders"))
    location, file = theirs["metadata"]["location"], theirs["metadata-location"]
    if retained:
        ok(realm.admin.put(f"{realm.admin.management}/policy", {"droppedNames": "release"}))
        ok(realm.admin.drop("sales.orders"))
    eve = realm.principal("eve")
    home = home_of(realm, "eve")
    ok(eve.create_table(f"{home}.own"))
    pointing = realm.server.warehouse / "elsewhere" / "00000-a.metadata.json"
    pointing.parent.mkdir()
    pointing.write_text(json.dumps(theirs["metadata"]))

    attempts = [
        eve.register(f"{home}.t", file),
        eve.register(f"{home}.t", f"{location}/metadata/absent.metadata.json"),
        eve.register(f"{home}.own", file, overwrite=True),
        eve.register(f"{home}.t", str(pointing)),
    ]
    for taken in (location, f"{location}/data", location.rpartition("/")[0]):
        attempts += [
            eve.create_table(f"{home}.t", location=taken),
            eve.create_table(f"{home}.t", location=taken, stage_create=True),
            eve.create_view(f"{home}.t", location=taken),
            eve.commit(f"{home}.own", [{"action": "set-location", "location": taken}]),
            eve.set_properties(f"{home}.own", {"write.data.path": taken}),
            eve.set_properties(f"{home}.own", {"write.metadata.path": taken}),
        ]
    for attempt in attempts:
        assert "overlaps" in error(attempt, 409)
    folder = Path(location.removeprefix("file:"))
    assert [each.name for each in folder.rglob("*.json")] == [Path(file).name]


@pytest.mark.parametrize("privileges", [["drop"], ["drop", "write"]])
def test_moving_a_table_home_gains_nothing(realm, privileges):
    admin, eve = realm.admin, realm.principal("eve", *privileges, on=ORDERS)
    home = home_of(realm, "eve")
    file = ok(admin.load("sales.orders"))["metadata-location"]
    ok(admin.put(f"{admin.management}/policy", {"droppedNames": "release"}))

    error(eve.rename("sales.orders", f"{home}.mine"), 403)
    ok(eve.drop("sales.orders"))
    destination = {"namespace": home.split("."), "name": "mine"}
    error(eve.undrop("sales.orders", {"destination": destination}), 403)
    error(eve.register(f"{home}.mine", file), 403)


def test_restoring_by_register_cannot_roll_back_without_write(realm):
    admin, eve = realm.admin, realm.principal("eve", "restore", "create", on=SALES)
    older = ok(admin.load("sales.orders"))["metadata-location"]
    newest = ok(admin.set_properties("sales.orders", {"a": "b"}))["metadata-location"]
    ok(admin.put(f"{admin.management}/policy", {"droppedNames": "release"}))
    ok(admin.drop("sales.orders"))
    error(eve.register("sales.orders", older), 403)
    ok(eve.register("sales.orders", newest))
