"""The real `lifeboat serve`, run on a free loopback port."""

import contextlib
import os
import re
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg

from support.client import TIMEOUT_SECONDS, Client

if TYPE_CHECKING:
    from pyiceberg.catalog.rest import RestCatalog

ROOT = Path(__file__).parents[2]
BINARY = Path(os.environ.get("TEST_BINARY", ROOT / "build/release/lifeboat")).resolve()

LISTENING = re.compile(r"listening on (https?://\S+)\n")
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|: runtime error: ")

Variables = dict[str, str] | None


def wait_until[T](condition: Callable[[], T], what: str = "the condition") -> T:
    """Polls `condition`, and returns its first true result."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.005)
    return result


def environment(variables: Variables = None) -> dict[str, str]:
    """This process's variables, less any that would steer the binary, plus `variables`."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("LIFEBOAT_", "AWS_")) and not name.lower().endswith("_proxy")
    }
    return inherited | {"AWS_EC2_METADATA_DISABLED": "true"} | (variables or {})


def lifeboat(
    *words: Any, env: Variables = None, launcher: Sequence[str] = (), **options: Any
) -> subprocess.CompletedProcess:
    """Runs the binary to its end. `options` are those of subprocess.run."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(
        [*launcher, BINARY, *map(str, words)],
        env=environment(env),
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        **options,
    )
    assert result.returncode >= 0 and not SANITIZER_REPORT.search(result.stderr), result.stderr
    return result


class Server:
    """One replica. Its data is in `folder`/data, and in PostgreSQL if `database_url` is given.

    `flags` come last, so they override the rest. `token` is what its clients send by default.
    `launcher` is a command that becomes the binary, such as ["prlimit", "--nofile=256"].
    """

    def __init__(
        self,
        folder: Path,
        *flags: Any,
        database_url: str | None = None,
        env: Variables = None,
        token: str | None = None,
        launcher: Sequence[str] = (),
    ) -> None:
        self.folder = folder
        self.data_dir = folder / "data"
        self.warehouse = self.data_dir / "warehouse"
        self.flags = [str(flag) for flag in flags]
        self.database_url = database_url
        self.env = env
        self.token = token
        self.launcher = launcher
        self.url = ""
        self.process: subprocess.Popen | None = None
        self._replicas: list[Server] = []
        self._clients: list[Client] = []
        descriptor, log = tempfile.mkstemp(prefix="server-", suffix=".log", dir=folder)
        os.close(descriptor)
        self._log = Path(log)

    def __enter__(self) -> Server:
        return self.start()

    def __exit__(self, *_: object) -> None:
        """Stops this server and its replicas, and fails if one of them crashed."""
        with contextlib.ExitStack() as stack:
            stack.callback(self.stop)
            for replica in self._replicas:
                stack.push(replica)
            for client in self._clients:
                client.session.close()

    def start(self) -> Server:
        """Returns once it listens. Clients of an earlier run follow it to its new port."""
        earlier = len(self.log())
        with self._log.open("a") as log:
            self.process = process = subprocess.Popen(
                [*self.launcher, BINARY, "serve", *self.settings],
                env=environment(self.env),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        wait_until(lambda: process.poll() is not None or LISTENING.search(self.log(), earlier))
        listening = LISTENING.search(self.log(), earlier)
        if not listening:
            self.process = None
            raise RuntimeError(f"The server did not start:\n{self.log()}")
        self.url = listening[1]
        for client in self._clients:
            client.url = self.url
        return self

    def stop(self, signal_number: int = signal.SIGTERM) -> None:
        """Fails unless the server ran until now, and ends as that signal should end it."""
        if not self.process:
            return
        process, self.process = self.process, None
        process.send_signal(signal_number)
        try:
            status = process.wait(TIMEOUT_SECONDS)
        finally:
            process.kill()
        expected = -signal.SIGKILL if signal_number == signal.SIGKILL else 0
        assert status == expected, f"The server exited with {status}:\n{self.log()}"
        assert not SANITIZER_REPORT.search(self.log()), self.log()

    def kill(self) -> None:
        """kill -9"""
        self.stop(signal.SIGKILL)

    def restart(self, *flags: Any) -> None:
        """Stops it if it runs, and starts it on the same data, with `flags` added to its own."""
        self.stop()
        self.flags += map(str, flags)
        self.start()

    def replica(self, *flags: Any) -> Server:
        """Another running server on the same database and warehouse, which ends with this one."""
        replica = Server(
            self.folder,
            *self.flags,
            *flags,
            database_url=self.database_url,
            env=self.env,
            token=self.token,
        )
        self._replicas.append(replica)
        return replica.start()

    @property
    def settings(self) -> list[Any]:
        """Every flag that it is started with."""
        database = ["--database", self.database_url] if self.database_url else []
        return ["--listen", "127.0.0.1:0", "--data-dir", self.data_dir, *database, *self.flags]

    def check(self, *flags: Any, **options: Any) -> subprocess.CompletedProcess:
        """Runs `lifeboat check` with its settings."""
        return lifeboat("check", *self.settings, *flags, **{"env": self.env, **options})

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    def log(self) -> str:
        """All that it has printed and logged, over every run."""
        return self._log.read_text(errors="replace")

    def client(self, token: str | None = None, prefix: str = "default") -> Client:
        """With token="" it sends none."""
        client = Client(self.url, self.token if token is None else token, prefix)
        self._clients.append(client)
        return client

    def pyiceberg(self, **properties: str) -> RestCatalog:
        from pyiceberg.catalog.rest import RestCatalog  # Takes a second, which few tests need.

        if self.token and "credential" not in properties:
            properties.setdefault("token", self.token)
        return RestCatalog("lifeboat", uri=self.url, **properties)

    def cli(
        self, *words: Any, env: Variables = None, **options: Any
    ) -> subprocess.CompletedProcess:
        """Runs a client command against this server."""
        variables = {"LIFEBOAT_SERVER": self.url}
        if self.token:
            variables["LIFEBOAT_TOKEN"] = self.token
        return lifeboat(*words, env=variables | (env or {}), **options)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[Any]:
        """A connection to its database, in a transaction that commits when the block ends."""
        if self.database_url:
            with psycopg.connect(self.database_url) as connection:
                yield connection
            return
        file = self.data_dir / "catalog.db"
        with (
            contextlib.closing(sqlite3.connect(file, timeout=TIMEOUT_SECONDS)) as connection,
            connection,
        ):
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def sql(self, statement: str, *parameters: Any) -> list[tuple]:
        """Runs one statement, with ? for each parameter, and returns its rows."""
        if self.database_url:
            statement = statement.replace("%", "%%").replace("?", "%s")
        with self.transaction() as connection:
            cursor = connection.execute(statement, parameters)
            return cursor.fetchall() if cursor.description else []

    def now(self) -> int:
        """The clock that deadlines follow, in epoch milliseconds."""
        return self.sql("SELECT now_ms FROM catalog_clock")[0][0]

    def set_clock(self, milliseconds: int) -> None:
        """Stops the clock of every replica at this time."""
        view = f"VIEW catalog_clock AS SELECT CAST({milliseconds:d} AS BIGINT) AS now_ms"
        with self.transaction() as connection:
            if self.database_url:
                connection.execute(f"CREATE OR REPLACE {view}")
            else:
                connection.execute("DROP VIEW catalog_clock")
                connection.execute(f"CREATE {view}")

    def advance_clock(self, milliseconds: int = 0, **units: float) -> int:
        """Stops the clock this much later, as in advance_clock(days=7), and returns that time."""
        later = self.now() + milliseconds + timedelta(**units) // timedelta(milliseconds=1)
        self.set_clock(later)
        return later
