"""Keys, trust, and one file per kind of signature. Verification fails closed: it reports, and never raises."""

import logging
import warnings

# These libraries log or warn about what they dislike in a file. That is reported here in plain words instead.
for _library in ("pyhanko", "pyhanko_certvalidator", "securesystemslib"):
    logging.getLogger(_library).addHandler(logging.NullHandler())
warnings.filterwarnings("ignore", module=r"pyhanko|securesystemslib|procure\.signing\.")
