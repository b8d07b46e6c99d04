"""Streamlit's floor: pages with no model, and with the widgets and charts counted on RheumDash's own.

`floor.json`, in the working folder, holds the counts. Each chart is the cheapest of its kind.
"""

import json
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import streamlit as st

_ANSWERS = ["Yes", "No", "Unknown"]
# By the name that Streamlit gives each kind in the page.
_WIDGETS = {
    "stNumberInput": st.number_input,
    "stSelectbox": partial(st.selectbox, options=_ANSWERS),
    "stButtonGroup": partial(st.segmented_control, options=_ANSWERS, default="No"),
    "stCheckbox": st.toggle,
    "stExpander": st.expander,
    "stButton": st.button,
    "stDownloadButton": partial(st.download_button, data=bytes),
    "stPopover": st.popover,
    "stPageLink": lambda label: st.page_link(pages[0], label=label),
    "stDataFrame": lambda label: st.data_editor({label: [1.0, 2.0]}),
}


def curve(value: float, number: int) -> None:
    import plotly.graph_objects as go

    fixed = {"automargin": False}
    layout = {"template": {}, "height": 270, "xaxis": fixed, "yaxis": fixed}
    figure = go.Figure([{"type": "scatter", "y": [number, value]}], layout, _validate=False)
    st.plotly_chart(figure, config={"displayModeBar": False})


def bars(value: float, rows: int) -> None:
    row = f'<tr><th>{value}</th><td><div style="width:{value}px;background:grey">&nbsp;</div></td></tr>'
    st.html(f'<table class="rd-waterfall">{row * rows}</table>')


def page(counts: dict) -> None:
    value = st.sidebar.number_input("Edited", value=50, key="field_edited")
    st.html(f'<p class="rd-answer">{value}</p>')
    with st.sidebar:
        for kind, widget in _WIDGETS.items():
            for number in range(counts.get(kind, 0) - (kind == "stNumberInput")):
                widget(f"{kind} {number}")
    for number in range(counts.get("stPlotlyChart", 0)):
        curve(value, number)
    *above, waterfall = counts["rows"]
    for rows in above:
        bars(value, rows)
    tabs = [f"Tab {number}" for number in range(counts["tabs"])]
    with st.tabs(tabs)[0] if tabs else nullcontext():
        bars(value, waterfall)


pages = [
    st.Page(partial(page, counts), title=title, url_path=title.lower().replace(" ", "-"))
    for title, counts in json.loads(Path("floor.json").read_bytes()).items()
]
st.navigation(pages, position="top").run()
