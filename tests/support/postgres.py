"""A disposable PostgreSQL server on loopback."""

import itertools
import os
import random
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psycopg

START_TIMEOUT_SECONDS = 60

# Below the kernel's ephemeral ports, so no client can take the port while the server restarts.
PORTS = range(20_000, 32_000)

# Tests end processes, never the machine, so they lose nothing without fsync.
TEST_SETTINGS = {"fsync": "off", "max_connections": "300", "shared_buffers": "64MB"}


def program(name: str) -> Path:
    """A program of the newest PostgreSQL that Debian has installed."""
    installed = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    return max(installed, key=lambda path: int(path.parts[-3]))


def _free_port() -> int:
    while True:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", random.SystemRandom().choice(PORTS)))
            except OSError:
                continue
            return probe.getsockname()[1]


class Postgres:
    """Runs for the length of a `with` block. `settings` add to and override TEST_SETTINGS.

    `launcher` is a command that becomes the server. It runs in `folder`, as `user`.
    """

    def __init__(self, launcher: Sequence[str] = (), **settings: str) -> None:
        self.launcher = launcher
        self.port = _free_port()
        self.password = secrets.token_hex(12)
        self._settings = TEST_SETTINGS | settings
        self.folder = Path(tempfile.mkdtemp(prefix="lifeboat-postgres-"))
        self._log = self.folder / "log"
        self._process: subprocess.Popen | None = None
        self._database_numbers = itertools.count(1)
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None

    def __enter__(self) -> Postgres:
        try:
            self._create_cluster()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        shutil.rmtree(self.folder)

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://lifeboat:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self) -> str:
        """The URL of a new, empty database."""
        name = f"catalog_{next(self._database_numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def drop_database(self, url: str) -> None:
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def start(self) -> None:
        """Returns once the server accepts connections."""
        settings = self._settings | {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        self._process = self._spawn(*self.launcher, program("postgres"), "-D", "data", *flags)
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                psycopg.connect(self.url()).close()
                return
            except psycopg.OperationalError:
                time.sleep(0.02)
        raise RuntimeError(f"PostgreSQL did not start:\n{self.log()}")

    def stop(self) -> None:
        """An orderly shutdown, which disconnects every client."""
        self._end(signal.SIGINT)

    def kill(self) -> None:
        """A crash: every process ends at once, and the next start recovers from the WAL."""
        self._end(signal.SIGQUIT)

    def restart(self) -> None:
        self.stop()
        self.start()

    def log(self) -> str:
        return self._log.read_text()

    def _create_cluster(self) -> None:
        (self.folder / "password").write_text(self.password)
        if self.user:
            shutil.chown(self.folder, self.user)
            shutil.chown(self.folder / "password", self.user)
        # Like most real servers, it does not sort text byte by byte.
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
        login = ["--username=lifeboat", "--pwfile=password", "--auth=scram-sha-256"]
        if self._spawn(program("initdb"), "--no-sync", *locale, *login, "data").wait() != 0:
            raise RuntimeError(f"initdb failed:\n{self.log()}")

    def _spawn(self, *command: str | Path) -> subprocess.Popen:
        with self._log.open("a") as log:
            return subprocess.Popen(
                command,
                cwd=self.folder,
                user=self.user,
                stdout=log,
                stderr=log,
            )

    def _end(self, signal_number: int) -> None:
        if self._process:
            self._process.send_signal(signal_number)
            self._process.wait()
            self._process = None
