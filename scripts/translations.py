"""Check the Chinese catalogs against the source: `python -m scripts.translations [PATH ...]`.

Prints an empty entry for each untranslated string under the paths, ready to paste into a catalog.
Without paths it checks everything, and also lists entries that nothing uses.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import escape
from django.utils.translation.template import templatize

from scripts.catalogs import ROOT, compile_catalog, entries

SOURCES = ("eduanalytics", "apps", "templates")
KEYWORDS = DEFAULT_KEYWORDS | {
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}
PLACEHOLDER = re.compile(r"%%|%\(\w+\)[-#0 +,.\d]*[a-z]|\{\w+\}")

Key = tuple[str | None, str | tuple[str, ...]]


def _as_python(path: Path) -> bytes:
    if path.suffix == ".py":
        return path.read_bytes()
    masked = templatize(path.read_text(encoding="utf-8"), origin=str(path))
    return "\n".join(line.strip() for line in masked.splitlines()).encode()


def _strings(path: Path) -> Iterator[Key]:
    for _, message, _, context in extract("python", BytesIO(_as_python(path)), KEYWORDS):
        yield context, message


def used(roots: list[Path]) -> dict[Key, Path]:
    files = (file for root in roots for file in ([root] if root.is_file() else root.rglob("*")))
    sources = sorted(file for file in files if file.suffix in {".py", ".html"})
    return {key: path for path in sources for key in _strings(path)}


def _stub(key: Key) -> str:
    context, text = key
    lines = [f"msgctxt {escape(context)}"] if context else []
    if isinstance(text, str):
        return "\n".join([*lines, f"msgid {escape(text)}", 'msgstr ""\n'])
    plural = [f"msgid {escape(text[0])}", f"msgid_plural {escape(text[1])}", 'msgstr[0] ""\n']
    return "\n".join(lines + plural)


def problems(paths: list[Path]) -> Iterator[str]:
    wanted = used(paths or [ROOT / folder for folder in SOURCES])
    translated: dict[Key, dict[str, str]] = defaultdict(dict)
    for path, message in entries():
        key = (message.context, message.id if isinstance(message.id, str) else tuple(message.id))
        chinese = message.string if isinstance(message.string, str) else (message.string or [""])[0]
        if chinese:
            translated[key][path.name] = chinese
    yield from (_stub(key) for key in wanted if key not in translated)
    for key, versions in translated.items():
        english = key[1] if isinstance(key[1], str) else key[1][-1]
        if key not in wanted:
            if not paths:
                yield f"# unused in {', '.join(versions)}: {english}"
        elif len(versions) > 1:
            yield f"# translated more than once: {english} {versions}"
        elif _placeholders(english) != _placeholders(*versions.values()):
            yield f"# placeholders differ in {', '.join(versions)}: {english}"


def _placeholders(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text)) - {"%%"}


def main() -> int:
    compile_catalog()
    found = list(problems([Path(argument) for argument in sys.argv[1:]]))
    print("\n".join(found) or "Every string is translated.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
