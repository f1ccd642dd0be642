"""The cells of an Excel workbook, as the text a person would take them for."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from itertools import zip_longest
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from procure.contract.errors import InputError
from procure.files.limits import LARGEST_UNPACKED_WORKBOOK, size_text


def read_sheets(data: bytes, file: object) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each visible sheet's name and rows. A formula gives the value that was stored with it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > LARGEST_UNPACKED_WORKBOOK:
            cause = f"unpacks to more than the limit of {size_text(LARGEST_UNPACKED_WORKBOOK)}"
            raise InputError(cause, file=file, advice="Save the sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=stored) for stored in (True, False)
            )
    except InputError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise _damaged(file, error) from None
    for sheet in values.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(sheet, formulas[sheet.title], file)


def _rows(values: Any, formulas: Any, file: object) -> Iterator[list[str]]:
    # Some writers store the wrong extent, which would hide rows.
    values.reset_dimensions()
    formulas.reset_dimensions()
    try:
        with warnings.catch_warnings(action="ignore"):
            for stored_row, written_row in zip_longest(values.iter_rows(), formulas.iter_rows(), fillvalue=()):
                for stored, written in zip(stored_row, written_row, strict=False):
                    if written.data_type == "f" and stored.value is None and stored.data_type == "n":
                        place = f"sheet {values.title}, cell {written.coordinate}"
                        advice = "Open the workbook in a spreadsheet program and save it."
                        raise InputError("a formula has no stored value", file=file, place=place, advice=advice)
                yield [_text(cell) for cell in stored_row]
    except InputError:
        raise
    except Exception as error:
        raise _damaged(file, error) from None


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)  # Excel shows 15 digits
        number_format = cell.number_format or ""
        if "%" in number_format and '"%' not in number_format and "\\%" not in number_format:
            return f"{(number * 100).normalize():f}%"
        return f"{number:f}".zfill(len(number_format) if set(number_format) == {"0"} else 0)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.isoformat() if isinstance(value, date | time) else unescape(str(value)).replace("\r\n", "\n")


def _damaged(file: object, error: Exception) -> InputError:
    cause = f"is not a readable Excel workbook ({type(error).__name__})"
    return InputError(cause, file=file, advice="Open it in a spreadsheet program and save it again as .xlsx or CSV.")
