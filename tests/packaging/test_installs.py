"""Each way to get the binary gives one that does the main job, outside the checkout."""

import contextlib
import os
import re
import subprocess
import sys

import pytest

from support.server import LISTENING, ROOT, environment


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@contextlib.contextmanager
def serving(*command, cwd):
    flags = ["--listen", "127.0.0.1:0", "--data-dir", cwd / "data"]
    options = {"cwd": cwd, "env": environment(), "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *flags], **options) as server:
        try:
            yield next(found[1] for line in server.stdout if (found := LISTENING.search(line)))
        finally:
            server.terminate()
    assert server.returncode == 0


def assert_recovers_a_table(binary, example, url):
    assert "Recovered all 3 rows" in run(sys.executable, example, url)
    assert "undrop" in run(binary, "events", "--server", url)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The last commit, which must hold all that a build needs."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ROOT.as_uri(), folder)
    run(folder / "scripts/package")
    return folder


def test_scripts_run_in_a_clone(clone, tmp_path):
    with serving(clone / "scripts/run", cwd=tmp_path) as url:
        assert_recovers_a_table(clone / "build/release/lifeboat", clone / "examples/undrop.py", url)


def test_cmake_install(clone, tmp_path):
    run("cmake", "--install", clone / "build/release", "--prefix", tmp_path / "prefix")
    assert sorted(os.listdir(tmp_path / "prefix")) == ["bin", "share"]
    assert "0.1.0" in run(tmp_path / "prefix/bin/lifeboat", "--version")


def test_the_deb_as_its_unit_starts_it(clone, tmp_path):
    [deb] = (clone / "build/release").glob("lifeboat_*.deb")
    assert "libsqlite3-0" in run("dpkg-deb", "--field", deb, "Depends")
    root = tmp_path / "root"
    run("dpkg-deb", "--extract", deb, root)

    # Debian's C++ library is older than the compiler's.
    assert "GLIBCXX" not in run("objdump", "--private-headers", root / "usr/bin/lifeboat")

    unit = (root / "lib/systemd/system/lifeboat.service").read_text()
    words = re.search("^ExecStart=(.*)", unit, re.MULTILINE)[1].split()
    command = [f"{root}{word}" if word.startswith("/") else word for word in words]
    with serving(*command, cwd=tmp_path) as url:
        assert_recovers_a_table(command[0], root / "usr/share/doc/lifeboat/examples/undrop.py", url)
