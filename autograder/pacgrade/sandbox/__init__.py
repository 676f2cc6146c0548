"""Runs submissions in confined processes. It knows no mathematics."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .client import Sandbox
    from .limits import Limits, SandboxError

__all__ = ["Limits", "Sandbox", "SandboxError"]


def __getattr__(name: str) -> Any:
    # The fork server imports this package too, and whatever it loads slows every fork.
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(".client" if name == "Sandbox" else ".limits", __name__), name)
