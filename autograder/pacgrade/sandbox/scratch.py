"""Measures and empties the folder that a submission writes in, however it has arranged it."""

import os
import stat


def overflows(folder: str, max_bytes: int, max_files: int) -> bool:
    """A part that cannot be measured, being closed or too deep, counts as too much."""
    size = files = 0
    folders = [folder]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    status = entry.stat(follow_symlinks=False)
                    size += status.st_size
                    files += 1
                    if size > max_bytes or files > max_files:
                        return True
                    if stat.S_ISDIR(status.st_mode):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # the submission is still running, and has moved it
        except OSError:
            return True
    return False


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
