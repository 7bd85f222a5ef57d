"""What an engine tells its caller: messages that are translated when shown, and progress."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

Progress = Callable[[float], None]
"""Receives the share of the work done, from 0 to 1. It may raise to stop the work."""


def gettext_noop(template: str) -> str:
    """Mark an English template for the translation catalogs."""
    return template


@dataclass(frozen=True)
class Message:
    """A stable code, an English `%(name)s` template, and the values that fill it.

    >>> str(Message("too_wide", "At most %(limit)s columns.", {"limit": 5000}))
    'At most 5000 columns.'
    """

    code: str
    template: str
    params: Mapping[str, str | int | float] = field(default_factory=dict)

    def render(self, translate: Callable[[str], str] = gettext_noop) -> str:
        return translate(self.template) % self.params

    def __str__(self) -> str:
        return self.render()

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "template": self.template, "params": dict(self.params)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["code"], stored["template"], stored["params"])


class InputError(ValueError):
    """The input or the settings cannot be used; the message says what to change."""

    def __init__(self, code: str, template: str, /, **params: str | int | float) -> None:
        self.message = Message(code, template, params)
        super().__init__(str(self.message))

    @property
    def code(self) -> str:
        return self.message.code
