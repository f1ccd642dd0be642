"""Small documents to sign, and each kind of signature behind one pair of calls."""

import io
import zipfile
from functools import cache

import openpyxl
from openpyxl.chart import BarChart, Reference

from procure.signing.attestation import attest, verify_attestation
from procure.signing.pdf import sign_pdf, verify_pdf
from procure.signing.workbook import sign_workbook, verify_workbook
from tests.support.certificates import SIGNED_AT, officer, root, trusting

BOX = (60.0, 600.0, 290.0, 652.0)
FILES = {"decision.pdf": b"%PDF", "decision.json": b"{}"}
KINDS = ("pdf", "workbook", "attestation")


@cache
def plain_pdf(title="Decision", **options):
    import weasyprint

    page = f"<html lang=en><title>{title}</title><h1>Award</h1><p style='break-before: page'>Method"
    attachment = weasyprint.Attachment(string='{"vendor": "A"}', name="decision.json")
    options |= {"pdf_variant": "pdf/a-3a", "pdf_tags": True, "attachments": [attachment]}
    return weasyprint.HTML(string=page).write_pdf(**options)


@cache
def plain_workbook():
    book = openpyxl.Workbook()
    book.active.append(["Vendor A", 0.5625, "=B1*2"])
    book.active["A1"].hyperlink = "https://example.org/?a=1"
    chart = BarChart()
    chart.add_data(Reference(book.active, 2, 1))
    book.active.add_chart(chart)
    book.create_sheet("Méthode")["A1"] = "調達"
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def sign(kind, signer=None, signed_at=SIGNED_AT, **options):
    signer = signer or officer()
    if kind == "pdf":
        return sign_pdf(plain_pdf(), signer, signed_at=signed_at, page=0, box=BOX, **options)
    if kind == "workbook":
        return sign_workbook(plain_workbook(), signer, signed_at=signed_at)
    return attest(FILES, {"vendor": "A"}, signer, signed_at=signed_at)


signed = cache(sign)


def verify(kind, data, trust=None):
    trust = trust or trusting(root())
    if kind == "attestation":
        return verify_attestation(data, trust).check
    return {"pdf": verify_pdf, "workbook": verify_workbook}[kind](data, trust)


def flipped(data, position):
    return data[:position] + bytes([data[position] ^ 1]) + data[position + 1 :]


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries:
            archive.writestr(name, data)
    return buffer.getvalue()
