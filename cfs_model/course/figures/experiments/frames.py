"""One frame of an experiment: a picture or a table, and the sentence that goes with it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from cfs_model.course.figures.controls import Control
from cfs_model.course.figures.tables import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

View = Callable[..., tuple["Figure | Table", str]]
Setting = tuple[int, ...]  # the position of each control
T = TypeVar("T")


@dataclass(frozen=True)
class Experiment:
    view: View
    controls: Mapping[str, Control]

    @property
    def start(self) -> Setting:
        return tuple(control.start for control in self.controls.values())

    def as_saved(self, setting: Setting) -> dict[str, str] | None:
        """The form in which the book, too, keeps a setting. The default is not kept."""
        chosen = zip(self.controls.items(), setting, strict=True)
        return None if setting == self.start else {name: c.ids[i] for (name, c), i in chosen}

    def from_saved(self, saved: Mapping[str, str] | None) -> Setting:
        ids = [(control, (saved or {}).get(name)) for name, control in self.controls.items()]
        return tuple(c.ids.index(id) if id in c.ids else c.start for c, id in ids)

    def frame(self, setting: Setting, draw: Callable[["Figure"], T]) -> tuple[T | Table, str]:
        """The view's table, or what `draw` makes of its figure. And its sentence."""
        chosen = zip(self.controls.items(), setting, strict=True)
        arguments: dict[str, Any] = {name: control.values[i] for (name, control), i in chosen}
        try:
            shown, sentence = self.view(**arguments)
            return shown if isinstance(shown, Table) else draw(shown), str(sentence)
        except Exception as error:
            error.add_note(f"The experiment's setting was {arguments}.")
            raise
