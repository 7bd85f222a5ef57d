"""Where `apps/`, `templates/`, `static/` and `locale/` are: in a checkout, or inside the wheel."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLE = _PACKAGE / "_bundle"

ROOT = _BUNDLE if _BUNDLE.is_dir() else _PACKAGE.parent


def bind_apps() -> None:
    """Make `import apps` find ours, although Celery puts the working directory first."""
    spec = PathFinder.find_spec("apps", [str(ROOT)])
    assert spec is not None
    sys.modules.setdefault("apps", module_from_spec(spec))
