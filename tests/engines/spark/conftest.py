"""One Spark for all tests, each of which adds its own catalogs to it."""

import itertools
import os
import sys
from pathlib import Path
from unittest import mock

import pytest
from pyspark.sql import SparkSession

from engines.tools import JVM_FLAGS, tool
from support.minio import REGION
from support.server import environment

CATALOG_NUMBERS = itertools.count(1)


@pytest.fixture(scope="session")
def session(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.master": "local[1]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "1g",
        "spark.driver.extraClassPath": f"{tool('spark')}/*",
        "spark.driver.extraJavaOptions": " ".join([*JVM_FLAGS, "-XX:ReservedCodeCacheSize=256m"]),
        "spark.local.dir": scratch,
        "spark.log.level": "ERROR",
        "spark.sql.extensions": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
        "spark.sql.shuffle.partitions": 1,
        "spark.sql.warehouse.dir": scratch / "warehouse",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    # Iceberg has no runtime for a Spark after 4.1, and that one does not run on Java 25.
    [java_home] = Path("/usr/lib/jvm").glob("java-17-openjdk-*")
    variables = {
        "AWS_REGION": REGION,
        "JAVA_HOME": str(java_home),
        "LC_ALL": "C.UTF-8",  # Java takes the encoding of file names from it.
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    with mock.patch.dict(os.environ, environment(variables), clear=True):
        started = SparkSession.builder.config(map=settings).getOrCreate()
    yield started
    started.stop()


class Catalog:
    """A Spark catalog on `server`, with no settings but its address and `properties`."""

    def __init__(self, session, server, properties):
        self.session = session
        self.name = f"lifeboat{next(CATALOG_NUMBERS)}"
        prefix = f"spark.sql.catalog.{self.name}"
        session.conf.set(prefix, "org.apache.iceberg.spark.SparkCatalog")
        for key, value in {"type": "rest", "uri": server.url, **properties}.items():
            session.conf.set(f"{prefix}.{key}", value)

    def __call__(self, *statements):
        """Runs the statements, and returns the sorted rows of the last."""
        self.session.catalog.setCurrentCatalog(self.name)
        results = [self.session.sql(statement).collect() for statement in statements]
        return sorted(map(tuple, results[-1]))

    def close(self):
        """Ends its background work. Only a catalog with cache-enabled=false can be closed."""
        catalogs = self.session._jsparkSession.sessionState().catalogManager()
        catalogs.catalog(self.name).icebergCatalog().close()


@pytest.fixture
def connect(session):
    """Gives a Catalog whose server has the namespace sales."""

    def connect(server, properties=None):
        catalog = Catalog(session, server, properties or {})
        catalog("CREATE NAMESPACE IF NOT EXISTS sales")
        return catalog

    return connect


@pytest.fixture
def spark(connect, server):
    return connect(server)
