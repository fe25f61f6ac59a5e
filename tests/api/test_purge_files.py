"""Which files a purge deletes, and which it must never touch."""

import json
from decimal import Decimal

import pyarrow as pa
import pytest

from support import manifests
from support.client import ok
from support.lake import add_snapshot, await_job, events, job_path, make_filled, purge
from support.tables import local_path, make_table

ORDERS = "sales.orders"
ROWS = pa.table({"id": [1, 2, 3]})

both_storages = pytest.mark.parametrize("lake", ["local", "s3"], indirect=True)
# For rules in which the database has no part.
one_database = pytest.mark.databases("sqlite")


@pytest.fixture
def server(start_lake_server):
    server = start_lake_server()
    ok(server.client().create_namespace("sales"))
    return server


@pytest.fixture
def catalog(server, lake):
    return server.pyiceberg(**lake.client_properties)


def ids_in(table):
    return sorted(table.refresh().scan().to_arrow()["id"].to_pylist())


@both_storages
def test_manifests_of_every_codec_lead_to_every_file(api, catalog, lake):
    money = pa.array([Decimal("1.50"), Decimal("2.25")], pa.decimal128(9, 2))
    rows = pa.table({"id": [1, 2], "größe": money, "価格": money, "città": ["Zürich", "東 京"]})
    location = f"{lake.root}/bücher"  # Explicit, so that no sweep can make up for a missed file.
    table = catalog.create_table("sales.bücher", rows.schema, location)
    with table.update_spec() as spec:
        for column in ("größe", "価格", "città"):
            spec.add_identity(column)
    for codec in ("null", "gzip", "snappy", "zstandard", "bzip2"):
        with table.transaction() as transaction:
            transaction.set_properties({"write.avro.compression-codec": codec})
            transaction.append(rows)
        written = lake.read(table.current_snapshot().manifests(table.io)[0].manifest_path)
        assert codec.replace("gzip", "deflate").encode() in written
    table.delete("id = 1")
    files = lake.files(location)

    assert purge(api, "sales.bücher")["filesDeleted"] == len(files)
    assert lake.files(location) == set()


@one_database
def test_a_version_1_table_goes_too(api, catalog, lake):
    location = f"{lake.root}/old"
    properties = {"format-version": "1"}
    catalog.create_table(ORDERS, ROWS.schema, location, properties=properties).append(ROWS)
    purge(api, ORDERS)
    assert lake.files(location) == set()


@both_storages
def test_history_statistics_and_orphans_leave_an_empty_directory(api, catalog, lake):
    """apache/polaris#967"""
    properties = {"write.metadata.previous-versions-max": "2"}
    table = catalog.create_table(ORDERS, ROWS.schema, properties=properties)
    for _ in range(3):
        table.overwrite(ROWS) if table.current_snapshot() else table.append(ROWS)
    table.maintenance.expire_snapshots().by_id(table.snapshots()[0].snapshot_id).commit()
    lake.write(f"{table.location()}/data/deep/er/failed-write.parquet")
    neighbour = lake.write(f"{table.location()}2/file")

    purge(api, ORDERS)
    assert lake.files(table.location()) == set()
    assert lake.files(f"{table.location()}2") == {neighbour}


@one_database
def test_the_many_folders_of_a_large_table_go_and_no_other(api, lake):
    location = make_table(api, ORDERS)["metadata"]["location"]
    paths = [lake.write(f"{location}/data/day={n // 20}/hour={n % 4}/{n}") for n in range(4100)]
    add_snapshot(api, lake, ORDERS, paths)
    neighbour = local_path(f"{location}2/empty")
    neighbour.mkdir(parents=True)

    assert purge(api, ORDERS)["attempts"] == 1
    assert not local_path(location).exists()
    assert neighbour.exists()


@both_storages
def test_an_explicit_location_loses_all_that_the_table_names_and_no_more(api, catalog, lake):
    """lakekeeper/lakekeeper#921"""
    other = catalog.create_table("sales.other", ROWS.schema, f"{lake.root}/test2")
    other.append(ROWS)
    location, elsewhere = f"{lake.root}/test", f"{lake.root}/test-data"
    properties = {"write.metadata.previous-versions-max": "2", "write.data.path": elsewhere}
    make_table(api, ORDERS, location=location, properties=properties)
    for number in range(7):
        add_snapshot(api, lake, ORDERS, [lake.write(f"{elsewhere}/{number}.parquet")])
    add_snapshot(api, lake, ORDERS, [lake.write(f"{elsewhere}/gone")], status=manifests.REMOVED)
    common = {"snapshot-id": 8, "file-size-in-bytes": 0}
    statistics = common | {"file-footer-size-in-bytes": 0, "blob-metadata": []}
    for key, fields in (("statistics", statistics), ("partition-statistics", common)):
        file = fields | {"statistics-path": lake.write(f"{location}/metadata/{key}")}
        ok(api.commit(ORDERS, [{"action": f"set-{key}", key: file}]))
    stranger = lake.write(f"{location}/README")

    purge(api, ORDERS)
    assert lake.files(location) | lake.files(elsewhere) == {stranger}
    assert ids_in(other) == [1, 2, 3]
    [note] = events(api, "leave-files")
    assert note["details"]["filesInLocations"] == 1


@both_storages
def test_the_files_of_another_table_stay_whoever_lists_them(api, catalog, lake):
    """apache/iceberg#2366"""
    owner = catalog.create_table("sales.owner", ROWS.schema)
    owner.append(ROWS)
    paths = [task.file.file_path for task in owner.scan().plan_files()]
    borrowers = [catalog.create_table(f"sales.{name}", ROWS.schema) for name in ("b1", "b2")]
    for borrower in borrowers:
        with (
            borrower.transaction() as transaction,
            transaction.update_snapshot().fast_append() as a,
        ):
            a.append_data_file(next(iter(owner.scan().plan_files())).file)

    assert purge(api, "sales.b1")["filesKept"] == 1
    assert lake.files(borrowers[0].location()) == set()
    assert ids_in(owner) == [1, 2, 3]
    assert paths[0] in events(api, "leave-files")[0]["details"]["reason"]

    # The other way round, only the owner's own word can save them.
    ok(api.set_properties("sales.owner", {"gc.enabled": "false"}))
    orphan = lake.write(f"{owner.location()}/data/orphan")
    assert purge(api, "sales.owner")["filesKept"] == 1
    assert lake.files(owner.location()) == {*paths, orphan}
    assert ids_in(borrowers[1]) == [1, 2, 3]


@one_database
@both_storages
def test_no_spelling_of_a_path_leads_out(api, lake):
    victim = make_filled(api, lake, "sales.victim", location=f"{lake.root}/victim")
    own = f"{lake.root}/vic"
    make_table(api, ORDERS, location=own)
    target = victim.data[0].removeprefix(f"{lake.root}/")
    paths = [
        victim.data[0],
        f"{own}/../{target}",
        f"{own}/data/../../{target}",
        f"{own}/./../{target}",
        f"{own}/%2E%2E/{target}",
        f"{own}//../{target}",
        f"../{target}",
        target,
        f"{victim.data[0]}\0{own}/x",
        f"{lake.root}/.lifeboat/marker",
        f"hdfs://{own}/x",
        "",
        f"{own}/{'x' * 3000}",
    ]
    add_snapshot(api, lake, ORDERS, paths)
    # A manifest list of the victim's, which is neither followed nor deleted.
    listed = add_snapshot(api, lake, ORDERS).manifest_list
    lake.write(listed, lake.read(victim.manifest_list))
    before = lake.files(victim.location)

    assert purge(api, ORDERS)["filesKept"] == len(paths)
    assert lake.files(victim.location) == before
    assert lake.files(own) == set()


@one_database
def test_no_symbolic_link_is_followed(api, lake):
    victim = make_filled(api, lake, "sales.victim")
    before = lake.files(victim.location)
    location = make_table(api, ORDERS)["metadata"]["location"]
    (local_path(location) / "folder").symlink_to(local_path(victim.data[0]).parent)
    (local_path(location) / "file").symlink_to(local_path(victim.data[1]))
    through = f"{location}/folder/{local_path(victim.data[0]).name}"
    add_snapshot(api, lake, ORDERS, [through, f"{location}/file", location])

    assert purge(api, ORDERS)["filesKept"] == 2
    assert not local_path(location).exists()
    assert lake.files(victim.location) == before

    # The whole of a table's folder is swapped for a link.
    swapped = local_path(make_filled(api, lake, ORDERS).location)
    swapped.rename(swapped.with_name("moved"))
    swapped.symlink_to(swapped.with_name("moved"))
    assert "symbolic link" in purge(api, ORDERS, "FAILED")["lastError"]
    assert len(lake.files(f"file://{swapped.with_name('moved')}")) == 7


@one_database
def test_a_table_registered_from_a_file_elsewhere_owns_only_that_file_there(api, lake):
    table = make_filled(api, lake, ORDERS, location=f"{lake.root}/orders")
    ok(api.drop(ORDERS))
    await_job(api, ok(api.purge(ORDERS), 202))
    file = lake.write(f"{lake.root}/inbox/00001-a.metadata.json", lake.read(table.metadata))
    beside = lake.write(f"{lake.root}/inbox/00001-b.metadata.json")
    ok(api.register(ORDERS, file))

    purge(api, ORDERS)
    assert lake.files(f"{lake.root}/inbox") == {beside}
    assert lake.files(table.location) == {table.metadata}


def rewritten(**fields):
    return lambda content: json.dumps(json.loads(content) | fields).encode()


@one_database
def test_a_table_that_cannot_be_listed_loses_nothing(api, lake):
    header_bytes = len(manifests.manifest([]))
    other_uuid = "0198c0de-0000-7000-8000-000000000001"
    damages = [
        ("manifest", lambda content: content[:-1] + b"!", "damaged or cut short"),
        ("manifest", lambda content: content[:header_bytes], "shorter than its manifest list"),
        ("manifest", lambda content: content.replace(b"deflate", b"brotli!"), "not supported"),
        ("manifest", lambda content: content.replace(b"100", b"999", 1), "lacks the field"),
        ("list", lambda content: b"AGS1" + content, "not an Avro file"),
        ("metadata", lambda content: content[:-9], "Malformed JSON"),
        ("metadata", rewritten(**{"format-version": 9}), "version"),
        ("metadata", rewritten(properties={"encryption.key-id": "k"}), "encrypted"),
        ("metadata", rewritten(**{"table-uuid": other_uuid}), "another table"),
        ("metadata", None, "is missing"),
    ]
    for number, (part, damage, reason) in enumerate(damages):
        name = f"sales.t{number}"
        location = make_filled(api, lake, name).location
        last = add_snapshot(api, lake, name, [lake.write(f"{location}/data/last")])
        file = {"manifest": last.manifests[0], "list": last.manifest_list}.get(part, last.metadata)
        lake.write(file, damage(lake.read(file))) if damage else lake.remove(file)
        before = lake.files(location)
        assert reason in purge(api, name, "FAILED")["lastError"]
        assert lake.files(location) == before


@one_database
def test_a_missing_file_counts_as_deleted(api, lake):
    holed = make_filled(api, lake, "sales.holed", location=f"{lake.root}/holed")
    lake.remove(holed.manifests[0])
    purge(api, "sales.holed")
    assert lake.files(holed.location) == set(holed.data)
    assert events(api, "leave-files")[0]["details"]["filesInLocations"] == 3

    emptied = make_filled(api, lake, "sales.emptied")
    for file in lake.files(emptied.location):
        lake.remove(file)
    purge(api, "sales.emptied")
    assert not local_path(emptied.location).exists()
    assert "was missing" in events(api, "leave-files")[0]["details"]["reason"]


@both_storages
def test_of_two_that_share_a_location_each_spares_what_the_other_reaches(start_lake_server, lake):
    api = start_lake_server("--dropped-names", "release").client()
    location = f"{lake.root}/shared"
    old = make_filled(api, lake, ORDERS, location=location)
    old_files = lake.files(location)
    ok(api.drop(ORDERS, purge=True))
    make_filled(api, lake, ORDERS, location=location)
    roundabout = old.data[1].replace("/data/", "/metadata/../data/")
    add_snapshot(api, lake, ORDERS, [old.data[0], roundabout])
    new_files = lake.files(location) - old_files

    # A newer generation, which names a file of each of the two, goes first.
    ok(api.drop(ORDERS))
    make_table(api, ORDERS, location=location)
    add_snapshot(api, lake, ORDERS, [old.data[2], *new_files])
    purge(api, ORDERS)
    assert lake.files(location) == old_files | new_files

    ok(api.undrop(ORDERS))
    assert await_job(api, ok(api.purge(ORDERS), 202))["filesKept"] == 2
    assert lake.files(location) == new_files | set(old.data[:2])


def test_a_sharer_that_cannot_be_listed_stops_the_purge(start_lake_server, lake):
    api = start_lake_server("--dropped-names", "release").client()
    location = f"{lake.root}/shared"
    make_filled(api, lake, ORDERS, location=location)
    ok(api.drop(ORDERS, purge=True))
    [manifest] = make_filled(api, lake, "sales.new", location=location).manifests
    content = lake.read(manifest)
    lake.remove(manifest)

    job = await_job(api, ok(api.purge(ORDERS), 202), "RETRYING")
    assert "sales.new" in job["lastError"]
    assert len(lake.files(location)) == 13
    lake.write(manifest, content)
    ok(api.post(f"{job_path(api, job)}/retry"))
    assert await_job(api, job)["state"] == "DONE"
    assert len(lake.files(location)) == 7
