"""Serves an app on loopback until Ctrl-C."""

import logging
import queue
import socket
import threading
import time
import webbrowser
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NoReturn

from flask import Flask
from werkzeug.serving import make_server

from ..errors import PacgradeError

HOST = "127.0.0.1"
IDLE_SECONDS = 0.1, 1.0  # the least and most between two calls of `idle`


def serve(
    app: Flask, port: int, browser: bool, announce: Callable[[str], None], idle: Callable[[], None] = lambda: None
) -> None:
    """Threads hold the connections, but this thread answers every request, and calls `idle` when there is none.

    The gradebook's connection, the sandbox and the timer that stops an author's endless loop all need one thread.
    """
    requests: queue.SimpleQueue[tuple[Future[Iterable[bytes]], Any, Any]] = queue.SimpleQueue()

    def hand_over(environ: Any, start_response: Any) -> Iterable[bytes]:
        answer: Future[Iterable[bytes]] = Future()
        requests.put((answer, environ, start_response))
        return answer.result()

    try:
        listener = socket.create_server((HOST, port))
    except OSError:
        raise PacgradeError(f"Port {port} is taken or not allowed. Leave out --port to get a free one.") from None
    with listener, suppress(KeyboardInterrupt):
        port = listener.getsockname()[1]
        server = make_server(HOST, port, hand_over, threaded=True, fd=listener.fileno())
        # Browsers share cookies between ports, and a review may run beside a preview.
        app.config["SESSION_COOKIE_NAME"] = f"pacgrade-{port}"
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        announce(address := f"http://{HOST}:{port}/?token={app.config['TOKEN']}")
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        _answer(app, requests, idle)


def _answer(app: Flask, requests: "queue.SimpleQueue[Any]", idle: Callable[[], None]) -> NoReturn:
    least, most = IDLE_SECONDS
    pause = least
    while True:
        try:
            answer, environ, start_response = requests.get(timeout=pause)
        except queue.Empty:
            start = time.monotonic()
            idle()
            # While another command keeps writing, following it must not take a core.
            pause = min(most, least + 10 * (time.monotonic() - start))
            continue
        try:
            answer.set_result(app(environ, start_response))
        except Exception as error:
            answer.set_exception(error)
