"""Alcove's readers, for scripts. They see the project with the script's own changes."""

import errno
import json
import os

import _alcove

__all__ = ["query", "text"]


def text(path) -> str:
    """The text of a PDF, a Word file, a deck, a mail or a workbook."""
    return _read("text", path=os.path.abspath(path))


def query(sql: str, path=None, *, dates="", decimal="", encoding="") -> list[dict]:
    """The rows of a SELECT over workbooks and CSV files, each as a dict by column."""
    options = {"dates": dates, "decimal": decimal, "encoding": encoding}
    table = json.loads(_read("query", sql=sql, path=path and os.path.abspath(path), options=options))
    return [dict(zip(table["columns"], row)) for row in table["rows"] or []]


def _read(op, **details):
    answer = json.loads(_alcove.read(op, json.dumps(details)))
    if code := answer.get("code"):
        raise OSError(getattr(errno, code, errno.EIO), answer.get("error", code))
    return answer["text"]
