"""DELETE retains a table, hides it and reserves its name."""

import pytest

from support.client import error, ok
from support.tables import DAY, files_in, make_dropped, make_table, stored_metadata, uuid_of

ORDERS = "sales.orders"


@pytest.mark.parametrize("purge", [None, False, True])
def test_drop_retains_whatever_the_flag_and_touches_no_file(server, api, purge):
    make_table(api, ORDERS)
    before = files_in(server.warehouse)
    ok(api.drop(ORDERS, purge), 204)
    assert files_in(server.warehouse) == before
    assert api.names("sales") == []
    assert api.names("sales", deleted=True) == ["orders"]
    assert server.sql("SELECT purge_files FROM table_meta") == [(bool(purge),)]


def test_a_dropped_table_is_gone_from_every_route(api):
    make_table(api, ORDERS)
    ok(api.load(ORDERS))  # So that an answer is cached.
    ok(api.drop(ORDERS))
    path = api.table_path(ORDERS)
    assert api.head(path).status_code == 404
    for response in (
        api.load(ORDERS),
        api.set_properties(ORDERS, {"a": "b"}),
        api.rename(ORDERS, "sales.other"),
        api.get(f"{path}/credentials"),
        api.post(f"{path}/sign", {}),
        api.post(f"{path}/unregister"),
        api.post(f"{path}/metrics", {"report-type": "scan-report"}),
    ):
        assert error(response, 404, "NoSuchTableException") == "Table does not exist: sales.orders"


def test_a_repeated_drop_changes_nothing(server, api):
    make_dropped(api, ORDERS)
    first = api.deleted(ORDERS)
    server.advance_clock(hours=1)
    ok(api.drop(ORDERS, purge=True), 204)
    assert ok(api.deleted(ORDERS)) == ok(first)
    assert server.sql("SELECT purge_files FROM table_meta") == [(False,)]
    assert server.sql("SELECT count(*) FROM entity_deletion") == [(1,)]


def test_the_name_is_reserved(api):
    ok(api.create_namespace("sales"))
    staged = ok(api.create_table(ORDERS, stage_create=True))
    table = make_dropped(api, ORDERS)
    make_table(api, "sales.other")
    location = [{"action": "set-location", "location": staged["metadata"]["location"]}]
    for response in (
        api.create_table(ORDERS),
        api.create_table(ORDERS, stage_create=True),
        api.commit(ORDERS, location, [{"type": "assert-create"}]),
        api.register(ORDERS, table["metadata-location"]),
        api.register(ORDERS, table["metadata-location"], overwrite=True),
        api.rename("sales.other", ORDERS),
        api.create_view(ORDERS),
    ):
        message = error(response, 409, "AlreadyExistsException")
        for words in ("already exists", "deleted table", "until 20", "undrop", "purge", "release"):
            assert words in message


def test_the_database_itself_reserves_the_name(server, api):
    make_dropped(api, ORDERS)
    with pytest.raises(Exception, match="(?i)unique"):
        server.sql(
            "INSERT INTO table_meta (namespace_id, kind, name, table_uuid, metadata_location,"
            " version) SELECT namespace_id, kind, name, '', '', 1 FROM table_meta"
        )


def test_the_action_has_four_columns_and_goes_with_the_undrop(server, api):
    server.set_clock(now := 1_800_000_000_000)
    make_dropped(api, ORDERS)
    deletion_id = ok(api.deleted(ORDERS))["deletionId"]
    assert server.sql("SELECT * FROM entity_deletion") == [
        (deletion_id, "DELETED", now + 7 * DAY, None)
    ]
    [(table_id, *stamp)] = server.sql("SELECT table_id, deleted_at, deletion_id FROM table_meta")
    assert stamp == [now, deletion_id]

    ok(api.undrop(ORDERS))
    assert server.sql("SELECT * FROM entity_deletion") == []
    assert server.sql("SELECT table_id, deleted_at, deletion_id FROM table_meta") == [
        (table_id, 0, None)
    ]


def test_a_drop_whose_event_cannot_be_stored_does_not_happen(server, api):
    make_table(api, "sales.orders")
    server.sql("ALTER TABLE event RENAME TO elsewhere")
    error(api.drop("sales.orders"), 500)
    server.sql("ALTER TABLE elsewhere RENAME TO event")
    assert api.names("sales") == ["orders"]
    assert server.sql("SELECT count(*) FROM entity_deletion") == [(0,)]
    ok(api.drop("sales.orders"))


def test_zero_retention_is_past_its_deadline_at_once(start_server):
    api = start_server("--soft-delete", "0s", "--no-purge").client()
    make_dropped(api, ORDERS)
    deletion = ok(api.deleted(ORDERS))
    assert deletion["retentionExpiresAt"] == deletion["deletedAt"]
    assert deletion["recoverable"] is False
    error(api.undrop(ORDERS), 410)
    error(api.create_table(ORDERS), 409)


@pytest.mark.parametrize("purge", [False, True])
def test_with_soft_deletion_off_it_is_an_ordinary_catalog(start_server, purge):
    server = start_server("--no-purge")
    api = server.client()
    old = make_dropped(api, ORDERS, purge)
    error(api.drop(ORDERS), 404, "NoSuchTableException")
    error(api.deleted(ORDERS), 404)
    error(api.undrop(ORDERS), 404)
    assert api.names("sales", deleted=True) == []
    assert ok(api.get(f"{api.management}/deletions"))["deletions"] == []
    assert server.sql("SELECT count(*) FROM entity_deletion") == [(int(purge),)]
    assert uuid_of(ok(api.create_table(ORDERS))) != uuid_of(old)
    assert "gc.enabled" not in stored_metadata(old)["properties"]


def test_a_drop_fixes_its_terms(server, api):
    table = make_dropped(api, ORDERS)
    deletion = ok(api.deleted(ORDERS))
    server.restart("--soft-delete", "off", "--dropped-names", "release", "--purge-files", "always")
    assert ok(api.deleted(ORDERS)) == deletion
    assert server.sql("SELECT purge_files FROM table_meta") == [(False,)]
    error(api.create_table(ORDERS), 409)
    assert ok(api.undrop(ORDERS)) == table


def test_always_purging_files_spares_an_unregistered_table(start_server):
    server = start_server("--soft-delete", "1d", "--purge-files", "always")
    api = server.client()
    make_dropped(api, "sales.dropped")
    table = make_table(api, "sales.moved")
    answer = ok(api.post(api.table_path("sales.moved") + "/unregister"), 200)
    assert (answer["metadata-location"], answer["metadata"]) == (
        table["metadata-location"],
        table["metadata"],
    )
    assert server.sql("SELECT name, purge_files FROM table_meta ORDER BY name") == [
        ("dropped", True),
        ("moved", False),
    ]
    assert api.names("sales", deleted=True) == ["dropped", "moved"]


def test_properties_never_change_policy(api):
    hopeful = {"soft-delete": "off", "retentionMs": "0", "enabled": "false"}
    ok(api.create_namespace("sales", properties=hopeful))
    make_dropped(api, ORDERS, properties=hopeful)
    deletion = ok(api.deleted(ORDERS))
    assert deletion["retentionExpiresAt"] - deletion["deletedAt"] == 7 * DAY


def test_the_stored_file_carries_the_purge_guard_and_answers_do_not(api):
    table = make_table(api, ORDERS)
    assert stored_metadata(table)["properties"]["gc.enabled"] == "false"
    assert not any("gc" in key for key in table["metadata"]["properties"])


def test_a_table_older_than_the_policy_is_guarded_by_its_next_load(start_server):
    api = start_server().client()
    old = make_table(api, ORDERS, properties={"gc.enabled": "true"})
    assert ok(api.load(ORDERS)) == old
    ok(api.put(f"{api.management}/policy", {"enabled": True}))
    guarded = ok(api.load(ORDERS))
    assert stored_metadata(guarded)["properties"]["gc.enabled"] == "false"
    assert guarded["metadata"]["properties"] == old["metadata"]["properties"]
    assert ok(api.load(ORDERS)) == guarded


@pytest.mark.databases("sqlite")
def test_the_flag_is_a_boolean_in_any_letter_case(server, api):
    make_table(api, ORDERS)
    path = api.table_path(ORDERS)
    assert "purgeRequested" in error(api.delete(path, params={"purgeRequested": "yes"}), 400)
    ok(api.delete(path, params={"purgeRequested": "True"}), 204)
    assert server.sql("SELECT purge_files FROM table_meta") == [(True,)]
