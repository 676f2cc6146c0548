"""The one source of the time. PACGRADE_NOW, in ISO 8601 with an offset, stops it for tests and rehearsals."""

import os
from datetime import datetime, timezone


def now() -> datetime:
    stopped = os.environ.get("PACGRADE_NOW")
    return datetime.fromisoformat(stopped).astimezone(timezone.utc) if stopped else datetime.now(timezone.utc)
