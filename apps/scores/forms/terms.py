from collections.abc import Collection, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext


class TermOrderForm(forms.Form):
    """A number for each term. Those in `unordered` start blank, so that no order is implied."""

    prefix = "order"

    def __init__(
        self, data: Any, terms: Sequence[str], unordered: Collection[str] = (), **kwargs: Any
    ) -> None:
        super().__init__(data, **kwargs)
        self.terms = terms
        for index, term in enumerate(terms):
            initial = None if term in unordered else index + 1
            self.fields[str(index)] = forms.FloatField(label=term, initial=initial, required=False)

    def clean(self) -> None:
        places = [self.cleaned_data.get(name) for name in self.fields]
        if self.has_changed() and (None in places or len(set(places)) < len(places)):
            raise forms.ValidationError(gettext("Give each term a number of its own."))

    def order(self) -> list[str] | None:
        """None if nothing was changed."""
        if not self.has_changed():
            return None
        places = (self.cleaned_data[name] for name in self.fields)
        return [term for _, term in sorted(zip(places, self.terms, strict=True))]
