"""Encrypts what results.json carries to the gradebook, since nothing promises that students cannot reach it."""

import base64
import hmac
import json
import os
import zlib
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ..gradebook.secret import course_fingerprint
from ..gradebook.store import Gradebook

_NONCE_BYTES = 12


def seal_key(book: Gradebook, assignment: str) -> bytes:
    """One assignment's key. It needs no course secret, so a TA's copy of the gradebook gives it too."""
    return hmac.digest(course_fingerprint(book).encode(), f"results of {assignment}".encode(), "sha256")


def seal(key: bytes, content: object, block: int) -> str:
    """It is padded to whole blocks of that many bytes, or its length would tell a right answer from a wrong one."""
    packed = zlib.compress(json.dumps(content).encode())
    nonce = os.urandom(_NONCE_BYTES)
    return base64.b64encode(nonce + AESGCM(key).encrypt(nonce, packed + bytes(-len(packed) % block), None)).decode()


def unseal(key: bytes, sealed: str) -> Any:
    """None if it was sealed with another key, or changed since."""
    try:
        data = base64.b64decode(sealed)
        packed = AESGCM(key).decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None)
    except (InvalidTag, ValueError, TypeError):
        return None
    return json.loads(zlib.decompressobj().decompress(packed))
