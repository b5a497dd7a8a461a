"""Runs one script as the `python` command would, and says what to do about what a tab lacks."""

import errno
import json
import linecache
import os
import sys
import traceback
import types

import _alcove
from alcove_adapt import ROOT, adapt

SCRIPT = "<script>"

# What to use in place of the packages that are asked for most, by the names under which they are imported.
INSTEAD = {
    "pandas polars duckdb": "Use alcove.query(sql, path), which gives the rows of a workbook or CSV as dicts, or csv and sqlite3.",
    "numpy scipy": "Use math, statistics, decimal and lists.",
    "openpyxl xlrd xlsxwriter xlwt": "Read a workbook with alcove.query(sql, path) or alcove.text(path), and change one with the cells tool.",
    "pypdf PyPDF2 pdfplumber pdfminer fitz pymupdf pytesseract": "Read a PDF or a scan with alcove.text(path).",
    "docx pptx": "Read a document with alcove.text(path), and change or make one with the edit and write tools.",
    "matplotlib seaborn plotly": "Write the figures to a CSV file, and draw them with the chart tool.",
    "pytest": "Use unittest.",
    "requests httpx aiohttp urllib3": "A script has no network either.",
    "bs4 lxml": "Use html.parser or xml.etree.ElementTree.",
    "dateutil pytz tzdata": "Use datetime, with a fixed offset for a zone other than the user's.",
    "yaml toml": "Use json, tomllib or configparser, or treat the file as text.",
    "pip micropip": "Use the standard library.",
}


class MissingPackages:
    """The last finder. It only takes note, so advice can follow an error that unittest or the script has caught."""

    def __init__(self):
        self.names = {}

    def find_spec(self, name, path=None, target=None):
        for names, instead in INSTEAD.items():
            if name in names.split():
                self.names[name] = instead

    def advise(self):
        for name, instead in self.names.items():
            complain(f"{name} is not here: Python in the tab has only the standard library, and can install nothing. {instead}")


def run(request):
    """Gives the exit status."""
    request = json.loads(request)
    missing = MissingPackages()
    sys.meta_path.append(missing)
    status = 0
    try:
        execute(request.get("code"), request.get("path"), request.get("args") or [])
    except SystemExit as leaving:
        status = status_of(leaving.code)
    except BaseException as error:
        status = 1
        report(error, request["memoryMB"])
        if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
            missing.names.setdefault(error.name, "If it is the project's, add its folder to sys.path. Otherwise do without it.")
    missing.advise()
    return status


def execute(code, path, args):
    os.chdir(ROOT)
    main = types.ModuleType("__main__")
    sys.path.insert(0, ROOT)
    name = SCRIPT
    if code or not path:
        code = code or ""
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    else:
        name = main.__file__ = os.path.abspath(path)
        with open(name, "rb") as source:
            code = source.read()
        if os.path.dirname(name) != ROOT:
            sys.path.insert(0, os.path.dirname(name))
    sys.argv = [path or name, *args]
    sys.modules["__main__"] = main
    exec(compile(code, name, "exec", dont_inherit=True), vars(main))


def status_of(code):
    if code is None or isinstance(code, int):
        return code % 256 or 1 if code else 0
    complain(str(code))
    return 1


def report(error, memory_mb):
    if isinstance(error, MemoryError):
        # Printing takes memory too.
        traceback.clear_frames(error.__traceback__)
        vars(sys.modules["__main__"]).clear()
    shown = traceback.TracebackException.from_exception(error)
    shown.stack[:] = [frame for frame in shown.stack if os.path.dirname(frame.filename) != os.path.dirname(__file__)]
    complain("".join(shown.format()) + advice_on(error, memory_mb))


def advice_on(error, memory_mb):
    if isinstance(error, MemoryError):
        return f"A script may use {memory_mb} MB. Work on a part at a time."
    if isinstance(error, EOFError):
        return "A script has no keyboard. Put its input in the code or in a file."
    if isinstance(error, RuntimeError) and "new thread" in str(error):
        return "A script has no threads. Use a plain loop."
    if not isinstance(error, OSError):
        return ""
    if refusal := _alcove.refusal(error.errno):
        return refusal
    if error.errno == errno.ENOSPC:
        return f"A script may write {memory_mb // 2} MB in all."
    if isinstance(error.filename, str) and not f"{os.path.abspath(error.filename)}/".startswith((f"{ROOT}/", "/tmp/")):
        return "A script sees only the project. Give paths relative to its top."
    return ""


def complain(text):
    """Writes past whatever the script has made of sys.stderr."""
    os.write(2, f"{text.rstrip()}\n".encode(errors="backslashreplace"))


adapt()
