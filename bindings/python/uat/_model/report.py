"""The report of the fit or approximation that made a network."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from uat._convert.text import printable, with_names
from uat._model.report_entries import Entries
from uat._model.report_summary import summary_fields


class Report(Mapping[str, Any]):
    """Named results, to read as attributes or as a mapping. Printing it gives a summary."""

    def __init__(
        self,
        entries: Mapping[str, Any],
        input_names: Sequence[str] | None = None,
        output_names: Sequence[str] | None = None,
    ) -> None:
        # Pickles hold these three attributes by name.
        self._entries = dict(entries)
        self._input_names = input_names
        self._output_names = output_names

    @property
    def warnings(self) -> list[str]:
        """Sentences on what may be wrong with the result. Empty when all is well."""
        sentences = Entries(self).texts("warnings") if "warnings" in self else []
        return [with_names(it, self._input_names, self._output_names) for it in sentences]

    def __getitem__(self, name: str) -> Any:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._entries:
            raise AttributeError(f"the report has no {name!r}; it has {printable(', '.join(self))}")
        return self._entries[name]

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *self})

    def __repr__(self) -> str:
        fields = summary_fields(Entries(self), self._input_names, self._output_names)
        fields += [("Warning", sentence) for sentence in self.warnings]
        return "\n".join(f"{label:<16}{printable(text)}" for label, text in fields)
