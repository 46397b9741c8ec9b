"""Displaying a widget, so that a notebook which is opened again says what to do."""

import os

from cfs_model.course.saved import NOTEBOOK_VARIABLE

RUN_AGAIN = "To show this again, choose Run All Cells from the Run menu. Your work is saved."
# Where a widget has lost its kernel, JupyterLab leaves a bare line of text: "model not found".
# A notebook saves this style with its outputs, and the style replaces that line in the same cell.
STYLE = f"""<style class="cfs-widget">
.jp-OutputArea-child:has(.cfs-widget) {{ display: none }}
.jp-OutputArea:has(.cfs-widget) .jp-OutputArea-output.jupyter-widgets:not(:has(*)) {{
  font-size: 0;
  &::after {{ content: "{RUN_AGAIN}"; font-size: 14px; font-style: italic }}
}}
</style>"""


def display_widget(model_id: str, text: str) -> None:
    """nbval compares `text`. Jupyter shows the HTML if it does not trust the saved notebook."""
    from IPython.display import display

    view = {"version_major": 2, "version_minor": 1, "model_id": model_id}
    output = {"application/vnd.jupyter.widget-view+json": view, "text/plain": text}
    if NOTEBOOK_VARIABLE in os.environ:
        display(
            output | {"text/html": f"<p><i>{RUN_AGAIN}</i></p>"}, {"text/html": STYLE}, raw=True
        )
    else:
        display(output, raw=True)
