"""Serves the course site with Waitress until it is stopped."""

import gc
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from waitress.server import create_server

from ...course.folder import Course
from ...errors import PacgradeError
from ...gradebook.store import Gradebook
from ...grading.batch import Cluster
from ...sandbox import Limits, Sandbox, SandboxError
from ...site import links
from ...site.limits import MAX_DOWNLOAD_BYTES
from ...site.state import Site
from ...site.workers import MAX_WAITING
from . import course_site

THREADS = MAX_WAITING + 16
MAX_CONNECTIONS = 4000


@dataclass(frozen=True)
class ServeOptions:
    port: int = links.DEFAULT_PORT
    links: Path | None = None
    url: str = ""
    listen: str = "127.0.0.1"
    processes: int | None = None
    cluster: Cluster | None = None


def _require_confinement(course: Course) -> None:
    try:
        with Sandbox(Limits(), protect=course.private_folders) as sandbox:
            sandbox.prove()
    except SandboxError:
        raise PacgradeError(
            "The site runs other people's code, so it starts only where that can be confined: on Linux 5.13 or later "
            "with Landlock, or as root on any Linux. `pacgrade doctor` says what this machine lacks."
        ) from None


def _bound(options: ServeOptions) -> socket.socket:
    """It takes no connection yet."""
    try:
        address = ipaddress.ip_address(options.listen)
    except ValueError:
        raise PacgradeError(
            f"--listen takes an address of this machine, such as 10.0.0.5, not '{options.listen}'."
        ) from None
    if options.listen != ServeOptions.listen and not options.url:
        raise PacgradeError("--listen is for a proxy that adds HTTPS, so it needs that proxy's address as --url.")
    listener = socket.socket(socket.AF_INET6 if address.version == 6 else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((options.listen, options.port))
    except OSError as error:
        listener.close()
        raise PacgradeError(
            f"Cannot listen on port {options.port} of {address}: {error.strerror}. See --port."
        ) from None
    return listener


def _connection_limit() -> int:
    import resource

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    # A connection may need a file for its request and one for its answer.
    wanted = min(most, 4 * MAX_CONNECTIONS)
    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
    return wanted // 4


def serve_course(course: Course, options: ServeOptions, announce: Callable[[Site, Gradebook], None]) -> None:
    """`announce` is called once the port is open."""
    url = links.public_address(options.url) if options.url else ""
    _require_confinement(course)
    with _bound(options) as listener, Gradebook.open(course) as book:
        address = url or links.local_address(listener.getsockname()[1])
        with Site(course, address, options.processes, options.cluster) as site, suppress(KeyboardInterrupt):
            links.remember_address(book, address)
            if options.links:
                links.write_links(book, address, options.links)
            app = course_site(site, book)
            for template in app.jinja_env.list_templates():
                app.jinja_env.get_template(template)
            logging.basicConfig(format="%(asctime)s %(message)s")
            logging.getLogger("waitress.queue").setLevel(logging.ERROR)
            server = create_server(
                app,
                sockets=[listener],
                threads=THREADS,
                connection_limit=_connection_limit(),
                backlog=MAX_CONNECTIONS,
                asyncore_use_poll=True,
                max_request_body_size=MAX_DOWNLOAD_BYTES + (1 << 20),
                ident="pacgrade",
            )
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            # A thread that comes back from SQLite should not wait long behind one that renders.
            sys.setswitchinterval(0.001)
            gc.freeze()
            site.start()
            announce(site, book)
            server.run()
