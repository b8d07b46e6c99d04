"""How long the server holds what a visitor leaves behind: `server.disconnectedSessionTTL`, and no longer.

Streamlit tidies up only when somebody else comes or goes. On a quiet server the last patient would stay in
memory for good, and on a busy one a download could be gone before the browser had fetched it.
"""

import asyncio
import ctypes
import gc
import platform
from time import monotonic
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime import media_file_manager
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.state import SessionState

_SWEEPS_IN_A_LIFETIME = 20
_SHORTEST_PAUSE = 0.25


async def forget_in_time() -> None:
    """Runs for as long as the server does."""
    media_file_manager.MediaFileMetadata = _Download  # type: ignore[misc]
    known: dict[str, AppSession] = {}
    while True:
        await asyncio.sleep(max(_lifetime() / _SWEEPS_IN_A_LIFETIME, _SHORTEST_PAUSE))
        runtime.get_instance().media_file_mgr.remove_orphaned_files()
        if _drop_lapsed(known):
            _free_memory()


def _lifetime() -> float:
    return st.get_option("server.disconnectedSessionTTL")


def _drop_lapsed(known: dict[str, AppSession]) -> bool:
    """Brings `known` up to date, and ends the sessions that can no longer be resumed."""
    manager: Any = runtime.get_instance()._session_mgr
    known.update((key, info.session) for key, info in manager._session_storage._cache.expire())
    alive = {info.session.id: info.session for info in manager.list_sessions()}
    lapsed = known.keys() - alive.keys()
    for key in lapsed:
        session = known.pop(key)
        session.shutdown()
        # Streamlit's main loop keeps hold of the last session that it served.
        session._session_state = SessionState()
        session._client_state.Clear()
        session._fragment_storage.clear()
    known.update(alive)
    return bool(lapsed)


def _free_memory() -> None:
    # A session refers to itself, so only the collector frees its patient.
    gc.collect()
    # Linux's allocator would keep what a long list took, and not hand it back to the system.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class _Download(media_file_manager.MediaFileMetadata):
    def __init__(self, kind: MediaFileKind = MediaFileKind.MEDIA) -> None:
        super().__init__(kind)
        self._made = monotonic()

    @property
    def is_marked_for_delete(self) -> bool:
        return super().is_marked_for_delete and monotonic() - self._made > _lifetime()
