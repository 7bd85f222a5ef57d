"""Sending a file, under a name that may come from a user."""

import re
from pathlib import PurePosixPath

from django.http import HttpResponse
from django.utils.http import content_disposition_header

_OFFICE = "application/vnd.openxmlformats-officedocument"
CONTENT_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".zip": "application/zip",
}
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\u202a-\u202e\u2066-\u2069]')
_MAX_STEM = 80  # characters; in Chinese that is just under the usual 255 bytes


def safe_name(name: str) -> str:
    """A name that is one plain file on any system, also inside a zip."""
    path = PurePosixPath(_UNSAFE.sub("_", name))
    return (path.stem.strip(". ")[:_MAX_STEM] or "_") + path.suffix[:10]


def download(content: bytes, name: str) -> HttpResponse:
    name = safe_name(name)
    kind = CONTENT_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
    response = HttpResponse(content, content_type=kind)
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    return response
