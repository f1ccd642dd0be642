"""The decision as an Excel workbook. Reported figures are stored values; only the what-if sheet has formulas."""
