"""The process that does one job. The task comes in on one pipe and its news goes back on another."""

import os
import pickle
import sys
import threading
from dataclasses import fields, is_dataclass
from typing import IO, Any


class _FieldsOnly(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        """What a model has cached beside its fields can be large, and is quick to make again."""
        if is_dataclass(thing) and not isinstance(thing, type):
            return type(thing), tuple(getattr(thing, part.name) for part in fields(thing) if part.init)
        return NotImplemented


def send(message: object, pipe: IO[bytes]) -> None:
    """Pickles pass only between the server and its own worker. None is ever stored or taken from a user."""
    _FieldsOnly(pipe).dump(message)
    pipe.flush()


def _leave_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    if sys.platform != "win32":
        os.nice(5)
    # Whatever a library prints must not get among the messages.
    pipe, lock = os.fdopen(os.dup(sys.stdout.fileno()), "wb"), threading.Lock()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    task = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_leave_with_the_server, daemon=True).start()

    def tell(kind: str, content: object) -> None:
        with lock:
            send((kind, content), pipe)

    try:
        tell("result", task(progress=lambda share, step: tell("progress", (share, step))))
    except (ValueError, ModuleNotFoundError) as refusal:
        tell("refusal", str(refusal))
    except Exception as fault:
        tell("fault", f"The work failed unexpectedly ({type(fault).__name__}). Nothing was changed.")


if __name__ == "__main__":
    main()
