"""Writing that leaves a whole file or none."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import current_thread, main_thread


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A hidden file to write, which takes the path's place only once it is complete."""
    path = Path(path)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    # The command lets Ctrl-C end the process at once. Here it must first remove the hidden file.
    abrupt = signal.getsignal(signal.SIGINT) is signal.SIG_DFL and current_thread() is main_thread()
    if abrupt:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield partial
        os.replace(partial, path)
    except OSError as error:
        raise OSError(f"{path} cannot be written: {error.strerror or error}") from error
    finally:
        partial.unlink(missing_ok=True)
        if abrupt:
            signal.signal(signal.SIGINT, signal.SIG_DFL)


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_csv(path: str | Path, text: str) -> None:
    """With the mark that tells a spreadsheet that the file is UTF-8, where that matters."""
    write_text(path, text if text.isascii() else "\ufeff" + text)
