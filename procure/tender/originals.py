"""What was received, as it is kept: whole, or with its secrets removed."""

import io
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

from procure.contract.claim import Claim
from procure.contract.digests import digest_bytes
from procure.contract.errors import InputError
from procure.contract.filed import FiledClaim
from procure.files.archives import Archive
from procure.files.inputs import Disk, InputFile
from procure.files.limits import DEEPEST_ARCHIVE
from procure.files.text import decode, read_bytes
from procure.formats.credentials import without_secrets


@dataclass(frozen=True)
class Original:
    name: str
    digest: str
    copy: bytes

    @property
    def redacted(self) -> bool:
        return digest_bytes(self.copy) != self.digest


def original_of(path: Path) -> Original:
    """A folder is kept as a zip archive, whose digest stands for it."""
    if path.is_dir():
        files = (file for file in Disk().walk(str(path)) if isinstance(file, InputFile))
        data = _zipped({Path(file.path).relative_to(path).as_posix(): file.read() for file in files})
    else:
        data = read_bytes(path)
    return Original(path.resolve().name, digest_bytes(data), _redacted(data, path.name, 0))


def without_loose_secrets(filed: FiledClaim) -> FiledClaim:
    """In the claim's free text. Outputs and prompts stay as they are, since they are what is checked."""
    claim: Claim = filed.claim
    protocol = claim.protocol.model_copy(
        update={name: without_secrets(getattr(claim.protocol, name)) for name in ("plan", "limits")}
    )
    samples = claim.samples and tuple(
        replace(s, error=without_secrets(s.error)) if s.error else s for s in claim.samples
    )
    documents = claim.documents and {name: without_secrets(text) for name, text in claim.documents.items()}
    cleaned = {"notes": without_secrets(claim.notes), "documents": documents, "protocol": protocol, "samples": samples}
    return replace(filed, claim=claim.model_copy(update=cleaned))


def _redacted(data: bytes, name: str, depth: int) -> bytes:
    try:
        if data.startswith(b"PK\3\4") and depth < DEEPEST_ARCHIVE:
            archive = Archive(data, name)
            members = {member: archive.read(member) for member in archive.names}
            cleaned = {member: _redacted(content, member, depth + 1) for member, content in members.items()}
            return data if cleaned == members else _zipped(cleaned)
        text = decode(data, name, legacy=True)
    except InputError:  # not text, so nothing in it is read either
        return data
    return data if (clean := without_secrets(text)) == text else clean.encode()


def _zipped(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(members.items()):
            archive.writestr(zipfile.ZipInfo(name), data)  # uncompressed, so the digest is the same everywhere
    return buffer.getvalue()
