"""The decision as a board paper: one HTML page, and the PDF made from it."""
