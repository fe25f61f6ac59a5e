"""Lifecycle changes that race each other have one winner, and lose nothing."""

from support.client import ok
from support.tables import make_dropped, make_table, race, uuid_of

ROUNDS = 15


def names(api):
    ok(api.create_namespace("sales"))
    return (f"sales.t{n}" for n in range(ROUNDS))


def test_concurrent_drops_make_one_generation(server, api):
    for name in names(api):
        make_table(api, name)
        assert race(server, *[lambda c, t=name: c.drop(t)] * 4) == [204] * 4
    assert server.sql("SELECT count(*) FROM entity_deletion") == [(ROUNDS,)]


def test_changes_that_come_together_each_get_their_own_answer(server, api):
    for name in names(api):
        for suffix in "abc":
            make_table(api, name + suffix)
        key = {"Idempotency-Key": name}
        statuses = race(
            server,
            *[lambda c, t=name, k=key: c.delete(c.table_path(t + "a"), headers=k)] * 2,
            lambda c, t=name: c.drop(t + "missing"),
            lambda c, t=name: c.rename(t + "b", t + "c"),
            lambda c, t=name: c.rename(t + "b", t + "d"),
        )
        assert statuses in ([204, 204, 404, 409, 204], [204, 204, 404, 404, 204])
    assert sorted(name[-1] for name in api.names("sales")) == ["c"] * ROUNDS + ["d"] * ROUNDS


def test_one_undrop_wins(server, api):
    for name in names(api):
        make_dropped(api, name)
        assert sorted(race(server, *[lambda c, t=name: c.undrop(t)] * 3)) == [200, 409, 409]


def test_one_create_wins(server, api):
    for name in names(api):
        assert sorted(race(server, *[lambda c, t=name: c.create_table(t)] * 3)) == [200, 409, 409]
    assert len(list(server.warehouse.rglob("*.metadata.json"))) == ROUNDS
    assert len(list(server.warehouse.glob("sales.db/*"))) == ROUNDS


def test_a_commit_lands_before_the_drop_or_fails(server, api):
    for name in names(api):
        make_table(api, name)
        commit, drop = race(
            server, lambda c, t=name: c.set_properties(t, {"k": "v"}), lambda c, t=name: c.drop(t)
        )
        assert (commit, drop) in [(200, 204), (404, 204)]
        assert ("k" in ok(api.undrop(name))["metadata"]["properties"]) == (commit == 200)


def test_a_drop_or_a_rename_wins(server, api):
    for name in names(api):
        table = make_table(api, name)
        outcome = race(
            server, lambda c, t=name: c.drop(t), lambda c, t=name: c.rename(t, f"{t}_renamed")
        )
        assert outcome in ([204, 404], [404, 204])
        assert ok(api.undrop(name) if outcome[0] == 204 else api.load(f"{name}_renamed")) == table


def test_an_undrop_or_a_create_takes_a_released_name(start_server):
    server = start_server("--soft-delete", "7d", "--dropped-names", "release")
    api = server.client()
    for name in names(api):
        old = make_dropped(api, name)
        outcome = race(server, lambda c, t=name: c.undrop(t), lambda c, t=name: c.create_table(t))
        assert sorted(outcome) == [200, 409]
        assert (uuid_of(ok(api.load(name))) == uuid_of(old)) == (outcome[0] == 200)


def test_a_dropped_namespace_never_hides_a_live_table(server, api):
    for n in range(ROUNDS):
        make_dropped(api, f"n{n}.old")
        undrop, create, drop = race(
            server,
            lambda c, n=n: c.undrop(f"n{n}.old"),
            lambda c, n=n: c.create_table(f"n{n}.new"),
            lambda c, n=n: c.drop_namespace(f"n{n}"),
        )
        assert undrop == 200 and create in (200, 404) and drop in (204, 409)
        assert api.names(f"n{n}") == ["new", "old"][create != 200 :]
