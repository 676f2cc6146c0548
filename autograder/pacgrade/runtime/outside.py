"""Makes the files outside the working folder look the same in every mode: as if there were none.

A jail lacks them, Landlock refuses them and a student's computer has others. This is no guard: it only rewords
refusals, and hides what `stat` would tell.
"""

import builtins
import errno
import io
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

# What libraries look for while they run.
_OF_LIBRARIES = r"(?:site|dist)-packages|zoneinfo|matplotlib|\.(?:tt[fc]|otf|afm)$"


def hide(is_loading: Callable[[], object]) -> None:
    """A library that is being loaded sees the machine as it is."""
    folder, stat = os.getcwd(), os.stat
    known = tuple(map(start_of, (folder, *sys.path)))

    def is_hidden(path: object) -> bool:
        if is_loading() or not isinstance(path, str | bytes | os.PathLike):
            return False
        name = os.path.abspath(os.fsdecode(path))
        if name in (os.path.abspath(os.devnull), os.path.dirname(folder), os.path.dirname(name)):
            return False
        return not (start_of(name).startswith(known) or re.search(_OF_LIBRARIES, name))

    def missing(path: Any) -> FileNotFoundError:
        return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))

    def look(plain: Any, path: Any, *more: Any, **options: Any) -> Any:
        if is_hidden(path):
            raise missing(path)
        return plain(path, *more, **options)

    def access(plain: Any, path: Any, *more: Any, **options: Any) -> Any:
        return not is_hidden(path) and plain(path, *more, **options)

    def use(plain: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return plain(*arguments, **options)
        except PermissionError:
            path = arguments[0] if arguments else options.get("file", options.get("path"))
            if not is_hidden(path):
                raise
        raise missing(path)

    def keep_attributes(plain: Any, path: Any, *more: Any, **options: Any) -> Any:
        """The sandbox lets no file's mode or date change, and `shutil.copy` and `shelve` try."""
        if is_hidden(path) or is_loading():
            return plain(path, *more, **options)
        stat(path, dir_fd=options.get("dir_fd"))
        return [] if plain.__name__ == "listxattr" else None

    wrappers: dict[str, Callable[..., Any]] = {"access": access}
    wrappers |= dict.fromkeys(("stat", "lstat", "readlink", "chdir"), look)
    wrappers |= dict.fromkeys(("open", "listdir", "scandir", "mkdir"), use)
    wrappers |= dict.fromkeys(("chmod", "utime", "listxattr"), keep_attributes)
    for name in wrappers.keys() & vars(os):
        plain = vars(os)[name]
        vars(os)[name] = wrapped = partial(wrappers[name], plain)  # unlike a function, it does not become a method
        vars(wrapped)["__name__"] = name
        for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            able.update([wrapped] if plain in able else [])
    vars(builtins)["open"] = vars(io)["open"] = partial(use, open)
    vars(open)["__name__"] = "open"


def start_of(path: str) -> str:
    """What the paths in that folder start with."""
    return os.path.join(os.path.normcase(os.path.abspath(path)), "")
