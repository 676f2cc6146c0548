"""Empties the folder that a submission writes in, however it has arranged it."""

import os
import stat


def empty(folder: str) -> None:
    """Subfolders are moved up a level at a time, so that no depth is too great."""
    while names := os.listdir(folder):
        for name in names:
            path = os.path.join(folder, name)
            if not _opened_folder(path):
                os.unlink(path)
                continue
            for inner in os.listdir(path):
                inner = os.path.join(path, inner)
                if _opened_folder(inner):
                    os.rename(inner, os.path.join(folder, os.urandom(12).hex()))
                else:
                    os.unlink(inner)
            os.rmdir(path)


def remove(folder: str) -> None:
    empty(folder)
    os.rmdir(folder)


def _opened_folder(path: str) -> bool:
    if not stat.S_ISDIR(os.lstat(path).st_mode):
        return False
    os.chmod(path, 0o700)
    return True
