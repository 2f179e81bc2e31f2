"""A study's findings as one HTML page. It needs the ``plot`` extra."""

from sklearn_emolex.report._report import html_report

__all__ = ["html_report"]
