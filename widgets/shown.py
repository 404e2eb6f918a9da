"""What the notebook's panels have in common."""

from typing import Any

import ipywidgets


class Shown:
    """It shows as its `widget` when it is the last thing in a cell."""

    widget: ipywidgets.Widget

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = self.widget._repr_mimebundle_(**options)
        return dict(bundle[0] if isinstance(bundle, tuple) else bundle)  # anywidget adds metadata.
