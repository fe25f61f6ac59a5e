"""Every catalog that an earlier release wrote opens whole, and goes on working."""

import pytest

from support import stored_catalog as stored
from support.access import Realm
from support.cli import succeeds
from support.client import ok
from support.lake import PURGING, S3Lake, jobs, marker_of
from support.server import wait_until
from support.tables import make_table

STORES = sorted(manifest.parent for manifest in stored.STORES.glob("*/manifest.json"))

# Once all that can be undropped has been, these are the folders of tables that await their purge.
DOOMED = "SELECT location FROM table_location JOIN table_meta USING (table_id) WHERE status > 0"


def as_recorded(answer, recorded):
    """`answer` without the fields that have been added to the API since."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {key: as_recorded(answer[key], recorded[key]) for key in answer if key in recorded}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(as_recorded, answer, recorded, strict=True))
    return answer


def test_the_newest_migration_has_a_store():
    assert stored.newest_store() in STORES, "Run scripts/write-store"


@pytest.mark.parametrize("store", STORES, ids=lambda store: store.name)
def test_no_migration_has_changed_since_a_store_was_written(store):
    digests = stored.read_json(store / "manifest.json")["migrations"]
    assert digests.items() <= stored.migration_digests().items(), (
        "If that migration is released, add a new one instead. If not, run scripts/write-store"
    )


@pytest.mark.parametrize("store", STORES, ids=lambda store: store.name)
def test_a_stored_catalog_opens_whole(store, start_server, database_url, minio, tmp_path):
    manifest = stored.read_json(store / "manifest.json")
    stored.load_objects(store, minio)
    if database_url:
        stored.load_postgres(store, database_url)
    else:
        (tmp_path / "data").mkdir()
        stored.load_sqlite(store, tmp_path / "data/catalog.db")
    lake = S3Lake(minio, stored.BUCKET)
    marker = marker_of(lake)
    old_marker = lake.read(marker)

    realm = Realm(start_server, tmp_path, "--no-purge", env=minio.variables)
    server, api = realm.server, realm.admin
    server.set_clock(manifest["now"])
    wait_until(lambda: lake.read(marker) != old_marker, "the server to accept the marker")
    succeeds(server.check())

    credentials = manifest["credentials"]
    clients = {name: server.client(realm.token(credentials[name])) for name in credentials}
    loaded = []
    for recorded in stored.read_json(store / "answers.json"):
        answer = stored.ask(clients | {"admin": api}, minio, recorded)
        assert recorded | as_recorded(answer, recorded) == recorded
        if "table-uuid" in answer["body"].get("metadata", {}):
            loaded.append(answer["body"]["metadata"]["table-uuid"])

    live = server.sql(
        "SELECT path, name, table_uuid FROM table_meta JOIN namespace_meta USING (namespace_id)"
        " WHERE status = 0 AND kind = 0"
    )
    assert sorted(uuid for *_, uuid in live) == sorted(loaded)
    for path, name, _ in live:
        committed = ok(api.set_properties([*path.split("\x1f"), name], {"upgraded": "yes"}))
        assert committed["metadata"]["properties"]["upgraded"] == "yes"
    make_table(api, "new.orders")
    realm.principal("newcomer", "read")

    doomed = [row[0] for row in server.sql(DOOMED)]
    assert doomed and all(lake.files(folder) for folder in doomed)
    server.stop()
    lake.remove(marker)  # Spares the seconds in which a purge waits for another server to object.
    server.restart("--no-purge=false")
    ok(api.post(f"{PURGING}/resume"))
    wait_until(lambda: not server.sql(DOOMED), "the stored purges to end")
    assert {job["state"] for job in jobs(api)} == {"DONE"}
    assert not any(lake.files(folder) for folder in doomed)
    succeeds(server.check())
