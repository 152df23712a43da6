"""The tables and pages that follow from the marks."""
