"""Trino and dbt. Too heavy for every run, so pytest collects this file only when it is named:

tests/engines/setup trino && build/venv/bin/pytest tests/engines/trino/suite.py
"""

import json
import socket
import subprocess
import time

import pytest
import requests

from engines.tools import JVM_FLAGS, tool
from support.client import ok
from support.server import Server, environment

# On a busy machine it takes longer than any other server of the tests.
START_SECONDS_MAX = 600

ROWS = [[1, "a"], [2, "b"]]
VALUES = "SELECT * FROM (VALUES (1, 'a'), (2, 'b')) t(id, note)"


def write_properties(file, properties):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{name}={value}\n" for name, value in properties.items()))


class Trino:
    """One node, whose catalog `lake` is on `server`. Call it to run a statement."""

    def __init__(self, folder, server, minio):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = folder
        self.home = tool("trino") / "opt/trino-server"
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers["X-Trino-User"] = "test"
        (folder / "plugin").mkdir()
        (folder / "plugin/iceberg").symlink_to(self.home / "plugin/iceberg")
        node = {
            "node.environment": "test",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "http-server.http.port": self.port,
            "discovery.uri": self.url,
        }
        lake = {
            "connector.name": "iceberg",
            "iceberg.catalog.type": "rest",
            "iceberg.rest-catalog.uri": server.url,
            "fs.native-s3.enabled": "true",
            "s3.endpoint": minio.url,
            "s3.region": minio.client_properties["s3.region"],
            "s3.path-style-access": "true",
            "s3.aws-access-key": minio.access_key,
            "s3.aws-secret-key": minio.secret_key,
        }
        write_properties(folder / "etc/config.properties", node)
        write_properties(folder / "etc/catalog/lake.properties", lake)

    def __enter__(self):
        command = [
            *[tool("trino") / "bin/java", *JVM_FLAGS, "-Xmx2g", "-cp", f"{self.home}/lib/*"],
            *["-XX:ReservedCodeCacheSize=256m", "-Dconfig=etc/config.properties"],
            "io.trino.server.TrinoServer",
        ]
        self.process = subprocess.Popen(command, cwd=self.folder, env=environment())
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def is_ready(self):
        assert self.process.poll() is None, "Trino did not start"
        try:
            info = self.http.get(f"{self.url}/v1/info")
        except requests.ConnectionError:
            return False
        if not info.ok or info.json()["starting"]:
            return False
        try:  # It takes statements a moment before it counts itself as a worker.
            return self("SELECT count(*) FROM system.runtime.nodes") == [[1]]
        except RuntimeError:
            return False

    def __call__(self, statement):
        page = ok(self.http.post(f"{self.url}/v1/statement", data=statement))
        rows = []
        while "nextUri" in page:
            page = ok(self.http.get(page["nextUri"]))
            rows += page.get("data", [])
        if "error" in page:
            raise RuntimeError(page["error"]["message"])
        return sorted(rows)


@pytest.fixture(scope="module")
def server(tmp_path_factory, minio):
    flags = ["--soft-delete", "7d", "--warehouse", f"s3://{minio.create_bucket()}/w"]
    with Server(tmp_path_factory.mktemp("lifeboat"), *flags, env=minio.variables) as started:
        yield started


@pytest.fixture(scope="module")
def trino(tmp_path_factory, server, minio):
    with Trino(tmp_path_factory.mktemp("trino"), server, minio) as started:
        deadline = time.monotonic() + START_SECONDS_MAX
        while not started.is_ready():
            assert time.monotonic() < deadline, "Gave up waiting for Trino"
            time.sleep(1)
        yield started


def deletions(api, namespace):
    return ok(api.get(f"{api.management}/deletions", params={"namespace": namespace}))["deletions"]


def undrop(api, deletion, body=None):
    ok(api.post(f"{api.management}/deletions/{deletion['deletionId']}/undrop", body))


def test_drop_table_and_undrop(trino, api):
    trino("CREATE SCHEMA lake.sales")
    trino(f"CREATE TABLE lake.sales.orders AS {VALUES}")
    trino("DROP TABLE lake.sales.orders")
    assert trino("SHOW TABLES FROM lake.sales") == []
    with pytest.raises(RuntimeError, match="already exists|Failed to create transaction"):
        trino(f"CREATE TABLE lake.sales.orders AS {VALUES}")

    ok(api.undrop("sales.orders"))
    trino("INSERT INTO lake.sales.orders VALUES (3, 'c')")
    assert trino("SELECT * FROM lake.sales.orders") == [*ROWS, [3, "c"]]


def test_drop_schema_cascade_and_undrop(trino, api):
    trino("CREATE SCHEMA lake.prod")
    trino(f"CREATE TABLE lake.prod.plain AS {VALUES}")
    trino(f"CREATE TABLE lake.prod.split WITH (partitioning = ARRAY['note']) AS {VALUES}")
    trino("DROP SCHEMA lake.prod CASCADE")
    assert ["prod"] not in trino("SHOW SCHEMAS FROM lake")

    for deletion in deletions(api, "prod"):
        undrop(api, deletion)
    assert trino("SELECT * FROM lake.prod.plain") == ROWS
    assert trino("SELECT * FROM lake.prod.split") == ROWS


def run_dbt(project, trino, model):
    """Builds the table lake.marts.daily from the query `model`."""
    connection = {"type": "trino", "host": "127.0.0.1", "port": trino.port, "user": "dbt"}
    output = connection | {"method": "none", "database": "lake", "schema": "marts"}
    files = {
        "dbt_project.yml": json.dumps({"name": "shop", "profile": "shop"}),
        "profiles.yml": json.dumps({"shop": {"target": "test", "outputs": {"test": output}}}),
        "models/daily.sql": "{{ config(materialized='table') }} " + model,
    }
    (project / "models").mkdir(exist_ok=True)
    for name, text in files.items():
        (project / name).write_text(text)
    subprocess.run(
        [tool("dbt") / "bin/dbt", "run"],
        cwd=project,
        env=environment({"DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DO_NOT_TRACK": "1"}),
        check=True,
    )


def test_dbt_rebuilds_a_table_under_release(trino, api, tmp_path):
    ok(api.create_namespace("marts"))
    policy = f"{api.namespace_path('marts', management=True)}/policy"
    ok(api.put(policy, {"droppedNames": "release"}))
    for run in range(4):  # The first has no table to rename and drop.
        run_dbt(tmp_path, trino, f"SELECT {run} AS run")
        assert trino("SELECT * FROM lake.marts.daily") == [[run]]

    dropped = deletions(api, "marts")
    assert [each["identifier"]["name"] for each in dropped] == ["daily__dbt_backup"] * 3
    for run, deletion in enumerate(reversed(dropped)):
        undrop(api, deletion, {"destination": {"namespace": ["marts"], "name": f"run{run}"}})
        assert trino(f"SELECT * FROM lake.marts.run{run}") == [[run]]
