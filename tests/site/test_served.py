"""The real command with its own workers, behind nginx as docs/site.md sets it up, all on loopback."""

import csv
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, build_opener

import pytest

from certificates import self_signed
from helpers import ROOT
from site_helpers import ADA, BEN

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextmanager
def reserved_port():
    """While it is bound here no other test can be given it, and a server that asks for it by number still can."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@contextmanager
def listening(command, port, folder):
    with subprocess.Popen(list(map(str, command)), cwd=folder) as process:
        try:
            while True:
                assert process.poll() is None
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.05)
            yield process
        finally:
            process.terminate()


def nginx_settings(folder, outer, inner):
    server = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/site.md").read_text(encoding="utf-8"), re.S)[1]
    server = server.replace("listen 443", f"listen 127.0.0.1:{outer}").replace(":8000", f":{inner}")
    server = re.sub(r"/etc/letsencrypt\S+;", f"{folder}/both.pem;", server)
    temporary = "".join(
        f"{use}_temp_path {folder}/{use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    top = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{top} http {{ access_log {folder}/access.log; {temporary} {server} }}")
    return [NGINX, "-p", folder, "-c", folder / "nginx.conf", "-e", folder / "error.log"]


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_a_student_hands_in_over_https(course, at, tmp_path):
    self_signed(tmp_path / "both.pem")
    secure = ssl.create_default_context(cafile=tmp_path / "both.pem")
    secure.verify_flags &= ~ssl.VERIFY_X509_STRICT
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(), HTTPSHandler(context=secure))
    with ExitStack() as stack:
        outer, inner = stack.enter_context(reserved_port()), stack.enter_context(reserved_port())
        address = f"https://localhost:{outer}"
        serve = [sys.executable, "-m", "pacgrade", "serve", "--port", inner, "--url", address, "--links", "links.csv"]
        server = stack.enter_context(listening(serve, inner, course.root))
        rows = list(csv.DictReader((course.root / "links.csv").read_text().splitlines()))
        assert [list(row.values())[:3] for row in rows] == [
            [id, f"Made Up {id}", f"{id}@example.edu"] for id in (ADA, BEN)
        ]
        stack.enter_context(listening(nginx_settings(tmp_path, outer, inner), outer, tmp_path))

        home = browser.open(rows[0]["link"]).read().decode()
        assert f"Made Up {ADA}" in home
        a, b = (course.params("hw", ADA)[name] for name in "ab")
        fields = {"csrf": re.search(r'name="csrf" value="(\w+)"', home)[1], "answer:q1_total": a + b}
        # This overruns the quick lane, and must still get its whole time.
        fields["answer:q1_line"] = "def q1_line(x):\n    while True:\n        pass"
        receipt = browser.open(f"{address}/a/hw/hand-in", urlencode(fields).encode()).url
        assert receipt == f"{address}/a/hw/receipt/1"
        while "data-reload" in (page := browser.open(receipt).read().decode()):
            time.sleep(0.2)
        assert "did not finish within 0.5 seconds" in page
    assert server.returncode == 0
    assert course.records()[ADA]["score"] == 2
    assert "/link/" not in (log := (tmp_path / "access.log").read_text()) and "/a/hw/hand-in" in log
