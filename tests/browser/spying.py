"""A marked patient, and a server under watch."""

import sys
from pathlib import Path

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from rheumdash.ui.samples import sample
from tests.browser import faulty
from tests.browser.driver import serve

MARK, MARKED_CRP = "ZQX7MARK", 73.519
PATIENT = sample("ra_older_on_steroids") | {"id": MARK, "crp_mg_l": MARKED_CRP}
# Large enough that Starlette and nginx would move an upload to a temporary file, and quick to read.
PADDING = b"\n" + b" " * 2_000_000
FAULTY = [sys.executable, faulty.__file__, "--no-browser", "--port"]


def watched(folder, command, **env):
    """A server that reports its writes and calls, with `folder` as its home and its place for files."""
    places = dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME"), str(folder))
    watch = {"PYTHONPATH": str(Path(__file__).with_name("watch")), "WATCH_LOG": str(folder / "server.log")}
    return serve(folder, command, places | watch | env)


def messages(tab, kind):
    return [getattr(each, kind) for each in map(ForwardMsg.FromString, tab.received) if each.HasField(kind)]
