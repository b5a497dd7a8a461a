"""Fits the standard library to a project that is read on demand, in a worker that cannot wait for the browser."""

import asyncio
import builtins
import errno
import functools
import io
import os
import shutil
import socket
import subprocess
import sys
import time

import _alcove

ROOT = "/project"


def adapt():
    # Output must be out before an endless loop is stopped, even half a line of it.
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__ = unbuffered(1), unbuffered(2)

    builtins.open = io.open = keeping_line_ends(io.open)
    os.replace = replacing(os.replace)
    shutil.move = never_overwriting(shutil.move)
    shutil.copyfile = without_reading(shutil.copyfile)

    # These only say why. It is the browser that keeps a script off the network.
    socket.getaddrinfo = socket.gethostbyname = socket.socket.connect = refuse(errno.ENETUNREACH, "A script has no network")
    os.system = subprocess.Popen.__init__ = refuse(
        errno.ENOTSUP,
        "A script cannot start a program. Import Python code, and run tests with unittest.main(None, argv=['', 'discover'])",
    )

    asyncio._set_running_loop(None)
    asyncio.events._set_event_loop_policy(PlainPolicy())


def unbuffered(descriptor):
    raw = open(descriptor, "wb", buffering=0, closefd=False)
    return io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", write_through=True)


def refuse(number, why):
    def refused(*_args, **_options):
        raise OSError(number, why)

    return refused


def in_project(*paths):
    return all(os.path.abspath(os.fsdecode(path)).startswith(f"{ROOT}/") for path in paths)


class CRLFText(io.TextIOWrapper):
    def __init__(self, text):
        self.mode, encoding, errors = text.mode, text.encoding, text.errors
        super().__init__(text.detach(), encoding, errors)

    def write(self, text):
        super().write(text.replace("\r\n", "\n").replace("\n", "\r\n"))
        return len(text)


def keeping_line_ends(plain_open):
    """Python reads CRLF as LF and writes LF, so changing one word of a file from Windows would change every line."""

    def has_crlf(file):
        try:
            with plain_open(file, "rb") as old:
                start = old.read(2**16)
        except OSError:
            return False
        return 0 < start.count(b"\r\n") == start.count(b"\n")

    # Like the real one, it does not become a method when a class holds it.
    @staticmethod
    @functools.wraps(plain_open)
    def adapted(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None):
        writes_text = "b" not in mode and any(letter in mode for letter in "wa+")
        keep = writes_text and newline is None and not isinstance(file, int) and in_project(file) and has_crlf(file)
        opened = plain_open(file, mode, buffering, encoding, errors, newline, closefd, opener)
        return CRLFText(opened) if keep else opened

    return adapted


def replacing(replace):
    """The project refuses a rename onto another file, but os.replace asks for just that."""

    @functools.wraps(replace)
    def adapted(src, dst, **options):
        try:
            replace(src, dst, **options)
        except FileExistsError:
            if os.path.samefile(src, dst):
                raise
            os.remove(dst, dir_fd=options.get("dst_dir_fd"))
            replace(src, dst, **options)

    return adapted


def never_overwriting(move):
    """When a rename is refused, shutil.move would copy over the other file. Two files given one name would lose one."""

    @functools.wraps(move)
    def adapted(src, dst, copy_function=shutil.copy2):
        def copy(source, target):
            if in_project(source, target):
                os.rename(source, target)  # raises the refusal
            return copy_function(source, target)

        return move(src, dst, copy)

    return adapted


def without_reading(copyfile):
    @functools.wraps(copyfile)
    def adapted(src, dst, **options):
        if in_project(src, dst) and os.path.isfile(src) and not os.path.exists(dst):
            if _alcove.copy(*(os.path.abspath(os.fsdecode(path)) for path in (src, dst))):
                return dst
        return copyfile(src, dst, **options)

    return adapted


class PlainLoop(asyncio.BaseEventLoop):
    """Pyodide's own loop needs the browser's, which stands still while a script runs. This one has timers and no I/O."""

    def __init__(self):
        super().__init__()
        self._selector = self

    def select(self, timeout):
        if timeout is None:
            raise RuntimeError("Every task waits for something that cannot happen: a script has no network and no threads")
        time.sleep(timeout)

    def _process_events(self, _events):
        pass

    def _write_to_self(self):
        pass


class PlainPolicy(asyncio.events._BaseDefaultEventLoopPolicy):
    _loop_factory = PlainLoop
