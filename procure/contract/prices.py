"""A price sheet, as a bid states it."""

from procure.contract.base import Record
from procure.contract.values import StatedMoney, StatedName


class Prices(Record):
    """Rates per million tokens."""

    currency: StatedName = None
    input: StatedMoney = None
    cached_input: StatedMoney = None
    output: StatedMoney = None
