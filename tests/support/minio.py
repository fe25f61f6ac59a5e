"""A disposable MinIO server on loopback."""

import itertools
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import boto3
import requests
from botocore.config import Config

from support.server import ROOT, environment, wait_until

REGION = "us-east-1"

# MinIO wants a role, and ignores which.
ROLE = "arn:aws:iam::123456789012:role/tables"


def program() -> str:
    folders = os.pathsep.join([os.environ["PATH"], str(ROOT / "build/tools/minio/bin")])
    found = shutil.which("minio", path=folders)
    assert found, "MinIO is neither on PATH nor in build/tools/minio/bin: run scripts/test"
    return found


def _free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


class Minio:
    """Runs for the length of a `with` block. `s3` is a boto3 client that may do anything."""

    def __init__(self) -> None:
        self.access_key = "lifeboat"
        self.secret_key = secrets.token_hex(16)
        self._address = _free_address()
        self.url = f"http://{self._address}"
        self.s3 = self.client(self.access_key, self.secret_key)
        self._bucket_numbers = itertools.count(1)

    def __enter__(self) -> Minio:
        self._folder = Path(tempfile.mkdtemp(prefix="lifeboat-minio-"))
        variables = {
            "HOME": str(self._folder),
            "MINIO_ROOT_USER": self.access_key,
            "MINIO_ROOT_PASSWORD": self.secret_key,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
        }
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [program(), "server", "--quiet", "--address", self._address, self._folder / "data"],
                env=environment(variables),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            wait_until(self._is_ready, "MinIO")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)

    def _is_ready(self) -> bool:
        assert self._process.poll() is None, (self._folder / "log").read_text()
        try:
            with requests.Session() as session:
                session.trust_env = False
                return session.get(f"{self.url}/minio/health/cluster").ok
        except requests.ConnectionError:
            return False

    def client(
        self, access_key: str, secret_key: str, token: str | None = None, service: str = "s3"
    ) -> Any:
        return boto3.client(
            service,
            endpoint_url=self.url,
            region_name=REGION,
            aws_access_key_id=access_key,
            aws_secret_access_key=secret_key,
            aws_session_token=token,
            config=Config(proxies={}),
        )

    def create_bucket(self) -> str:
        """The name of a new, empty bucket."""
        name = f"bucket-{next(self._bucket_numbers)}"
        self.s3.create_bucket(Bucket=name)
        return name

    def keys(self, bucket: str, prefix: str = "") -> list[str]:
        pages = self.s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix)
        return [entry["Key"] for page in pages for entry in page.get("Contents", [])]

    @property
    def variables(self) -> dict[str, str]:
        """The standard variables that lead a server here, as Server's `env`."""
        return {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": self.access_key,
            "AWS_SECRET_ACCESS_KEY": self.secret_key,
        }

    @property
    def client_properties(self) -> dict[str, str]:
        """The FileIO settings that give an Iceberg client the keys to every bucket."""
        return {
            "s3.endpoint": self.url,
            "s3.region": REGION,
            "s3.access-key-id": self.access_key,
            "s3.secret-access-key": self.secret_key,
        }
