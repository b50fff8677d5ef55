"""The middle of a long text file, cut into cells by Arrow where the csv module would agree."""

import csv
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from refpca.core.arrays import Numbers
from refpca.tables.packed import PackedCells, PackedRows, strings
from refpca.tables.texts import Rows

_BLOCK_CHARACTERS = 2**22
_ASCII_SPACES = " \t\v\f\x1c\x1d\x1e\x1f"
# What `str.strip` takes off.
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))


def middle_columns(text: str, span: range, separator: str, width: int) -> list[Any] | None:
    """The stripped columns of whole lines, or None unless each has `width` cells or is empty."""
    if not separator.isascii():
        return None
    chunks: list[list[Any]] = [[] for _ in range(width)]
    for block in _blocks(text, span):
        if not (columns := _cut(block, separator, width)):
            return None
        for found, column in zip(chunks, columns, strict=True):
            found += column.chunks
    return [pa.chunked_array(found) for found in chunks]


def filled_rows(columns: list[Any]) -> Numbers:
    """True for each row that has a cell which is not empty."""
    filled = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        filled |= PackedCells(column).lengths() > 0
        if filled.all():
            break
    return filled


def joined_rows(head: list[list[str]], middle: list[Any], tail: list[list[str]]) -> Rows:
    count, widths = len(middle[0]), [list(map(len, rows)) for rows in (head, tail)]
    width = max(len(middle), *widths[0], *widths[1], 0)
    empty = [pa.chunked_array([strings([""] * count)])] if width > len(middle) else []
    columns = [
        pa.chunked_array([strings(above), *column.chunks, strings(below)])
        for above, column, below in zip(
            Rows(head).columns(width),
            middle + empty * (width - len(middle)),
            Rows(tail).columns(width),
            strict=True,
        )
    ]
    return PackedRows(columns, np.r_[widths[0], np.full(count, len(middle)), widths[1]].astype(int))


def _blocks(text: str, span: range) -> Iterator[str]:
    start = span.start
    while start < span.stop:
        stop = text.find("\n", min(start + _BLOCK_CHARACTERS, span.stop - 1)) + 1
        yield text[start:stop]
        start = stop


def _cut(block: str, separator: str, width: int) -> list[Any] | None:
    if '"' in block:
        if not _is_well_quoted(block, separator):
            return None
    elif separator == " ":
        block = _single_spaced(block)
    # Arrow drops a byte-order mark, and the csv module's lines lose any space at their ends.
    has_spaces = not block.isascii() or any(c in block for c in _ASCII_SPACES if c != separator)
    if block.startswith("\ufeff") or (separator == " " and has_spaces):
        return None
    data, names = block.encode(errors="replace"), list(map(str, range(width)))
    try:
        columns = pa.csv.read_csv(
            pa.BufferReader(data),
            pa.csv.ReadOptions(column_names=names, block_size=len(data) + 1, use_threads=False),
            pa.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ).columns
    except pa.ArrowInvalid:
        return None
    if any(pc.max(pc.binary_length(each)).as_py() >= csv.field_size_limit() for each in columns):
        return None
    if has_spaces or '"' in block:
        columns = [pc.utf8_trim(column, _SPACES) for column in columns]
    return list(columns)


def _is_well_quoted(block: str, separator: str) -> bool:
    """Whether quotation marks only stand around whole cells of one line."""
    mark = f"\\x{ord(separator):02x}"
    cell = f'(?:"(?:[^"\\n]|"")*"|[^"\\n{mark}]{"+" if separator == " " else "*"})'
    lines = f"^(?:{cell}(?:{mark}{cell})*\\n)*$"
    return bool(pc.match_substring_regex(strings([block]), lines)[0].as_py())


def _single_spaced(block: str) -> str:
    block = block.replace("\t", " ")
    while "  " in block:
        block = block.replace("  ", " ")
    return block.replace("\n ", "\n").replace(" \n", "\n").removeprefix(" ")
