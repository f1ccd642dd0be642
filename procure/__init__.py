"""Check, reproduce and compare AI vendors' benchmark claims."""
