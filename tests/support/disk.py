"""A small file system that a test can fill or make read-only. Needs user namespaces, not root."""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support.server import wait_until

# Without these, permissions would not bind the root of a user namespace.
NO_CAPABILITIES = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]


class Disk:
    """A tmpfs on `folder` for the length of a `with` block, seen only by what `enter` launches.

    The test itself finds its files beneath `view`. `user` is the one who will launch.
    """

    def __init__(self, folder: Path, megabytes: int = 8, user: str | None = None) -> None:
        self.folder = folder
        self._bytes = megabytes << 20
        self._user = user

    def __enter__(self) -> Disk:
        self.folder.mkdir()
        script = 'mount -t tmpfs -o "$1" disk "$2" && echo mounted && exec cat'
        self._holder = subprocess.Popen(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
            + [f"size={self._bytes},mode=700", self.folder],
            user=self._user,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout.readline(), "Cannot mount a tmpfs: are user namespaces off?"
        target = f"--target={self._holder.pid}"
        self.enter = ["nsenter", target, "--user", "--mount", "--preserve-credentials", "--wd=."]
        self.view = Path(f"/proc/{self._holder.pid}/root{self.folder}")
        return self

    def __exit__(self, *_: object) -> None:
        self._holder.communicate()

    @contextlib.contextmanager
    def full(self) -> Iterator[None]:
        ballast = self.folder / "ballast"
        assert b"No space left" in self._run("dd", "if=/dev/zero", f"of={ballast}", "bs=64K").stderr
        yield
        self._run("rm", ballast).check_returncode()

    @contextlib.contextmanager
    def read_only(self) -> Iterator[None]:
        wait_until(lambda: self._remount("ro"), "files that are open for writing to close")
        yield
        assert self._remount("rw")

    @contextlib.contextmanager
    def forbidden(self) -> Iterator[None]:
        """Binds only a process that has NO_CAPABILITIES."""
        modes = {path: path.stat().st_mode for path in (self.view, *self.view.rglob("*"))}
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        yield
        for path, mode in modes.items():
            path.chmod(mode)

    def _remount(self, mode: str) -> bool:
        options = ("--options-mode=ignore", f"--options=remount,{mode}")
        return self._run("mount", *options, self.folder).returncode == 0

    def _run(self, *command: str | Path) -> subprocess.CompletedProcess:
        variables = os.environ | {"LC_ALL": "C"}
        return subprocess.run(
            [*self.enter, *command], user=self._user, cwd="/", env=variables, capture_output=True
        )
