"""Digests of meaning (RFC 8785 canonical JSON) and of raw bytes."""

import hashlib
from typing import Any

import rfc8785


def digest_bytes(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def digest(value: Any) -> str:
    """Digest of a JSON value. Key order, spacing and `1` against `1.0` do not count."""
    return digest_bytes(rfc8785.dumps(value))


def short(full_digest: str) -> str:
    """Enough of a digest for a person to tell two apart."""
    return full_digest if len(full_digest) <= 20 else f"{full_digest[:19]}…"
