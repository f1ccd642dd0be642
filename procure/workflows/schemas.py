"""JSON Schemas of the files that procure reads and writes."""

import pkgutil
from typing import Any

from procure.contract.errors import InputError
from procure.contract.wording import quote, suggest

SCHEMAS = {
    "submission": "procure.contract.claim:Submission",
    "declaration": "procure.contract.declaration:Declaration",
    "prices": "procure.contract.prices:Prices",
    "suite": "procure.contract.suite:SuiteSpec",
    "task": "procure.contract.suite:Task",
    "lock": "procure.contract.suite:SuiteLock",
    "policy": "procure.contract.policy:PolicyFile",
    "check": "procure.contract.check_output:CheckOutput",
    "award": "procure.contract.award:Award",
    "ratings": "procure.contract.award:Ratings",
    "decision": "procure.contract.decision:Decision",
    "verification": "procure.contract.verification:Verification",
    "tender": "procure.contract.tender:TenderSpec",
    "receipt": "procure.contract.tender:Receipt",
    "log": "procure.contract.tender:TenderLog",
    "audit": "procure.contract.audit:Audit",
    "diff": "procure.contract.diff:Diff",
}
_OUTPUTS = ("lock", "check", "decision", "verification", "receipt", "log", "audit", "diff")


def schema(name: str) -> dict[str, Any]:
    """The schema of a file's plain form. The readers also accept looser spellings, such as `"1,319"` for a count."""
    key = name.casefold().removeprefix("procure.").partition("/")[0]
    if key not in SCHEMAS:
        raise InputError(f"there is no schema {quote(name)}", advice=suggest(key, SCHEMAS))
    model = pkgutil.resolve_name(SCHEMAS[key])
    body = model.model_json_schema(mode="serialization" if key in _OUTPUTS else "validation")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **body}
