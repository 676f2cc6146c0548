"""The real `pacgrade serve` on loopback, and made-up students who use it."""

import csv
import re
import secrets
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from harness import BIN, ENVIRONMENT


class Refused(Exception):
    pass


class Student:
    """Each request has a connection of its own, as it would from nginx."""

    def __init__(self, id: str, link: str) -> None:
        self.id, self._link, self._cookie, self._token = id, urlsplit(link), "", ""
        self.last_page = ""  # where the last redirect led

    def sign_in(self) -> None:
        self._token = re.findall(r'name="csrf" value="(\w+)"', self.get(self._link.path))[0]

    def get(self, path: str) -> str:
        return self._ask("GET", path, None, {})

    def post(self, path: str, fields: Mapping[str, str] = {}, accept: str = "text/html") -> str:
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": accept}
        return self._ask("POST", path, urlencode({"csrf": self._token, **fields}), headers)

    def upload(self, assignment: str, script: str) -> str:
        boundary = secrets.token_hex(16)  # browsers pick a new one each time, which costs the server something
        parts = [('name="csrf"', self._token), (f'name="files"; filename="{assignment}.py"', script)]
        body = "".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {what}\r\n\r\n{text}\r\n" for what, text in parts
        )
        headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self._ask("POST", f"/a/{assignment}/upload", f"{body}--{boundary}--\r\n", headers)

    def _ask(self, method: str, path: str, body: str | None, headers: Mapping[str, str]) -> str:
        connection = HTTPConnection("127.0.0.1", self._link.port, timeout=60)
        try:
            connection.request(method, path, body and body.encode(), {"Cookie": self._cookie, **headers})
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        self._cookie = response.getheader("Set-Cookie", self._cookie).partition(";")[0]
        if response.status == 303:
            self.last_page = response.headers["Location"]
            return self.get(self.last_page)
        if response.status != 200:
            raise Refused(
                f"{method} {path} gave {response.status}: {' '.join(re.sub('<.*?>', '', text).split())[:200]}"
            )
        return text


@contextmanager
def serving(course: Path, port: int = 0) -> Iterator[tuple["subprocess.Popen[str]", int]]:
    """The server and its port. It writes links.csv."""
    command = [str(BIN / "pacgrade"), "serve", "--port", str(port), "--links", "links.csv"]
    with subprocess.Popen(command, cwd=course, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            if not (found := re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())):
                raise SystemExit("The site did not start.")
            yield server, int(found[1])
        finally:
            server.terminate()


def students_of(course: Path) -> list[Student]:
    with open(course / "links.csv", encoding="utf-8-sig") as file:
        return [Student(row["id"], row["link"]) for row in csv.DictReader(file)]
