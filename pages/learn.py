import streamlit as st

from rheumdash.ui import experiments

with st.sidebar:
    for slug, title in experiments.EXPERIMENTS.items():
        st.page_link("pages/learn.py", label=title, query_params={"experiment": slug})
    st.page_link("pages/learn.py", label="Compare two patients", query_params={"view": "compare"})

if st.query_params.get("view") == "compare":
    from rheumdash.ui import compare

    st.fragment(compare.show)()
else:
    st.fragment(experiments.show)(st.query_params.get("experiment", next(iter(experiments.EXPERIMENTS))))
