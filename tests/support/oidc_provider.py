"""A real OpenID Connect provider on loopback: npm's oidc-provider, installed by scripts/test."""

import json
import socket
import subprocess
from pathlib import Path
from typing import Any

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric import rsa

from support.client import Client, ok
from support.server import ROOT, environment, wait_until

AUDIENCE = "urn:lifeboat"


class OidcProvider:
    """Runs for the length of a `with` block. `users` maps each subject to its further claims."""

    def __init__(self, folder: Path, users: dict[str, dict[str, Any]]) -> None:
        self._settings = folder / "provider.json"
        self._users = users
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.issuer = f"http://127.0.0.1:{self._port}"
        self.replace_key("first")

    def __enter__(self) -> OidcProvider:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def replace_key(self, key_id: str) -> None:
        """From its next start, the provider signs with a new key and publishes only that."""
        self._key_id = key_id
        self._key = rsa.generate_private_key(public_exponent=65537, key_size=2048)

    def start(self) -> None:
        key = jwt.algorithms.RSAAlgorithm.to_jwk(self._key, as_dict=True)
        del key["key_ops"]
        keys = [key | {"kid": self._key_id}]
        self._settings.write_text(json.dumps({"keys": keys, "users": self._users}))
        self._process = subprocess.Popen(
            ["node", ROOT / "build/tools/oidc/provider.mjs", str(self._port), self._settings],
            env=environment(),
            stdin=subprocess.DEVNULL,
        )
        wait_until(self._is_ready, "the OIDC provider")

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _is_ready(self) -> bool:
        assert self._process.poll() is None, "The provider ended. scripts/test installs it"
        try:
            return Client(self.issuer).get("/.well-known/openid-configuration").ok
        except requests.ConnectionError:
            return False

    def token(self, user: str, audience: str = AUDIENCE) -> str:
        form = {"client_id": user, "client_secret": user, "resource": audience}
        response = Client(self.issuer).post(
            "/token", data=form | {"grant_type": "client_credentials"}
        )
        return ok(response)["access_token"]

    def sign(self, claims: dict[str, Any]) -> str:
        """A token under the provider's key, for claims that it would not issue."""
        return jwt.encode(claims, jwt.Key.load(self._key, "RS256"), "RS256", {"kid": self._key_id})
