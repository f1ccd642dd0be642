"""Support tickets: each customer issue in `ticket_issues.yaml` is worded five ways, one for each slice."""

from pathlib import Path

import yaml

from tools.starter_suites.shared import Dice, Task, numbered

SEED = 101
_SLICES = ("direct", "email", "chat", "indirect", "distractor")
_PRODUCTS = ("desk lamp", "monitor", "keyboard", "printer", "office chair", "speaker", "projector", "kettle")
_SETTLED = {
    "billing": "[The mistake on my old invoice has been fixed|Thanks for explaining last year's bill|"
    "My billing question was answered yesterday]",
    "delivery": "[Last month's parcel arrived on time, thank you|The courier found my earlier package in the end|"
    "I have no complaint about your delivery service]",
    "returns": "[My return last spring went smoothly|Thanks for exchanging the headset last month|"
    "Ignore my message about returning the cable, as I am keeping it]",
    "login": "[Last month's login trouble is solved|Thanks for helping my colleague with her password|"
    "The sign-in problem I reported last year is over]",
    "technical": "[The bug I reported in the spring is fixed|Your technical team solved my last problem quickly|"
    "The error I wrote about last month has gone away]",
    "sales": "[Your sales team has already answered my earlier questions|Thanks for the demo last year|"
    "I no longer need the quote I asked for last month]",
}


def tasks() -> list[Task]:
    dice = Dice(SEED)
    companies = dice.company_names()
    queues = yaml.safe_load(Path(__file__).with_name("ticket_issues.yaml").read_text(encoding="utf-8"))
    tickets = [
        {
            "input": _ticket(dice, wording, style, queue, companies.pop() if style == "email" else ""),
            "target": queue,
            "slice": style,
            "cluster": issue,
        }
        for queue, issues in queues.items()
        for issue, wordings in issues.items()
        for style, wording in zip(_SLICES, wordings, strict=True)
    ]
    return numbered(dice, "ticket", tickets)


def _ticket(dice: Dice, wording: str, style: str, queue: str, company: str) -> str:
    request = wording.format(
        ref=dice.between(10000, 99999),
        product=dice.pick(_PRODUCTS),
        weekday=dice.phrase("[Monday|Tuesday|Wednesday|Thursday|Friday]"),
    )
    if style == "email":
        return dice.phrase(
            f"From: [office|admin|team|info]@{company.lower()}.example.com\n"
            "[Subject: Request|Subject: Can you help?|Subject: A question|Subject: (none)]\n\n"
            f"[Hello|Good morning|Dear team|Hi],\n{request}\n"
            f"[Thanks|Kind regards|Best wishes],\n{company} [Ltd|Studio|Group|Labs]"
        )
    if style == "distractor":
        settled = dice.phrase(_SETTLED[dice.pick([other for other in _SETTLED if other != queue])])
        # The request comes first as often as last, so its place gives nothing away.
        if dice.between(0, 1):
            return dice.phrase(f"{settled}. [Now something else.|This is a new matter.|One thing is open.] {request}")
        return dice.phrase(f"{request} [P.S.|Just so you know.|One last thing.] {settled}.")
    return request
