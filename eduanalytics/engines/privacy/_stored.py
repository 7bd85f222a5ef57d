"""The version of the stored JSON. Noise is never drawn twice, so no version may be dropped."""

from collections.abc import Mapping
from typing import Any

FORMAT = 1


def require_format(stored: Mapping[str, Any]) -> None:
    if stored.get("format") != FORMAT:
        raise ValueError(f"unknown format of published figures: {stored.get('format')!r}")
