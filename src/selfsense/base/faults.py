"""Describing a failure of our own, so that it can be reported without giving anything away."""

from __future__ import annotations

import os

from selfsense.base.secrets.masking import excerpt


def describe(error: BaseException) -> str:
    """Its kind, its masked message, and the file and line that raised it."""
    text = f"{type(error).__name__}: {excerpt(str(error), 200)}"
    trace = error.__traceback__
    if trace is None:
        return text
    while trace.tb_next:
        trace = trace.tb_next
    return f"{text} ({os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno})"
