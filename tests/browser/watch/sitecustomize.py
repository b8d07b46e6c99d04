"""On PYTHONPATH, makes Python report each file that it writes, and report and refuse each call it would make.

A server has no need to connect to anything, even on its own machine. Reports go to $WATCH_LOG, so that those
of a child process whose output is discarded are seen too.
"""

import os
import sys
import tempfile

LOG = os.open(os.environ["WATCH_LOG"], os.O_WRONLY | os.O_APPEND)
CALLS = {
    "socket.connect",
    "socket.getaddrinfo",
    "socket.gethostbyaddr",
    "socket.gethostbyname",
    "socket.getnameinfo",
    "socket.sendmsg",
    "socket.sendto",
    "urllib.Request",
}


def watch(event, args):
    if event in CALLS:
        os.write(LOG, f"CALLED {event} {args}\n".encode())
        raise PermissionError(event)
    # A number is a pipe, or a file whose opening has been reported.
    writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int)
    if writes and args[0] != os.devnull:
        os.write(LOG, f"WROTE {args[0]}\n".encode())


# Python tries the temporary folder once, with four bytes of its own. That is done before the watch begins.
tempfile.gettempdir()
sys.dont_write_bytecode = True
sys.addaudithook(watch)
