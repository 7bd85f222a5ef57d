"""Compile `locale/zh_Hans/*.po`, one file per part of the product, into Django's one catalog."""

import os
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

ROOT = Path(__file__).resolve().parent.parent
CHINESE = ROOT / "locale" / "zh_Hans"


def entries() -> Iterator[tuple[Path, Message]]:
    for path in sorted(CHINESE.glob("*.po")):
        with path.open("rb") as source:
            catalog = read_po(source, locale="zh_Hans", charset="utf-8", abort_invalid=True)
        yield from ((path, message) for message in catalog if message.id)


def compile_catalog() -> None:
    merged = Catalog(locale="zh_Hans", charset="utf-8", fuzzy=False)
    for _, message in entries():
        merged.add(message.id, message.string, context=message.context)
    target = CHINESE / "LC_MESSAGES" / "django.mo"
    target.parent.mkdir(exist_ok=True)
    # Parallel test processes each compile, so the file is swapped in whole.
    draft = target.with_suffix(f".{os.getpid()}")
    with draft.open("wb") as output:
        write_mo(output, merged)
    draft.replace(target)


if __name__ == "__main__":
    compile_catalog()
