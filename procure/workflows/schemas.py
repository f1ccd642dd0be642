"""JSON Schemas of the files that procure reads and writes."""

import pkgutil
from typing import Any

from procure.contract.errors import InputError
from procure.contract.wording import quote, suggest

_INPUTS = {
    "submission": "contract.claim:Submission",
    "declaration": "contract.declaration:Declaration",
    "prices": "contract.prices:Prices",
    "suite": "contract.suite:SuiteSpec",
    "task": "contract.suite:Task",
    "policy": "contract.policy:PolicyFile",
    "award": "contract.award:Award",
    "ratings": "contract.award:Ratings",
    "tender": "contract.tender:TenderSpec",
}
_OUTPUTS = {
    "lock": "contract.suite:SuiteLock",
    "check": "contract.check_output:CheckOutput",
    "decision": "contract.decision:Decision",
    "verification": "contract.verification:Verification",
    "receipt": "contract.tender:Receipt",
    "log": "contract.tender:TenderLog",
    "audit": "contract.audit:Audit",
    "diff": "contract.diff:Diff",
    "run": "contract.run_output:RunSummary",
    "estimate": "contract.run_output:RunEstimate",
    "judge": "contract.run_output:JudgeReport",
    "export": "workflows.export:Export",
    "new-suite": "catalog.scaffold:NewSuite",
    "suite-status": "catalog.suites:SuiteStatus",
    "tender-status": "contract.tender:TenderStatus",
}
SCHEMAS = _INPUTS | _OUTPUTS


def schema(name: str) -> dict[str, Any]:
    """The schema of a file's plain form. The readers also accept looser spellings, such as `"1,319"` for a count."""
    key = name.casefold().removeprefix("procure.").partition("/")[0]
    if key not in SCHEMAS:
        raise InputError(f"there is no schema {quote(name)}", advice=suggest(key, SCHEMAS))
    model = pkgutil.resolve_name(f"procure.{SCHEMAS[key]}")
    body = model.model_json_schema(mode="serialization" if key in _OUTPUTS else "validation")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **body}
