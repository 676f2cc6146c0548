"""Run as a submission by the probe. Each function tries one thing, and raises if it is stopped."""

import os


def read(path: str) -> bool:
    os.close(os.open(path, os.O_RDONLY))
    return True


def write(path: str) -> bool:
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT))
    return True


def make_socket() -> bool:
    import _socket

    _socket.socket().close()
    return True


def signal(pid: int) -> bool:
    os.kill(pid, 0)
    return True


def fork() -> bool:
    if not os.fork():
        os._exit(0)
    return True


def work() -> bool:
    import colorsys

    return write("file") and read(colorsys.__file__)
