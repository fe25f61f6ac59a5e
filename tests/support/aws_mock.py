"""A loopback stand-in for an AWS service, which can pass requests on to MinIO."""

import http.client
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

# A status and a body, or None to hang up without answering.
Answer = tuple[int, str | bytes] | None


@dataclass
class Request:
    method: str
    target: str
    headers: http.client.HTTPMessage
    body: bytes

    def forward(self, url: str) -> tuple[int, bytes]:
        """Keeps the Host header, so that the signature still holds."""
        connection = http.client.HTTPConnection(urlsplit(url).netloc)
        try:
            connection.request(self.method, self.target, self.body, dict(self.headers))
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()


def s3_error(status: int, code: str, message: str = "") -> Answer:
    return status, f"<Error><Code>{code}</Code><Message>{message}</Message></Error>"


class AwsMock(ThreadingHTTPServer):
    """Serves for the length of a `with` block. A test may replace `answer` as it goes."""

    def __init__(self, answer: Callable[[Request], Answer]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.requests: list[Request] = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> AwsMock:
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: AwsMock

    def _serve(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, sent)
        self.server.requests.append(request)
        if answer := self.server.answer(request):
            status, body = answer
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode() if isinstance(body, str) else body)

    do_GET = do_PUT = do_POST = do_DELETE = _serve

    def log_message(self, *_: object) -> None:
        pass
