"""Calendar arithmetic on dates written as year-month-day. It never reads the clock."""

from datetime import date, timedelta

from decklog.domain.errors import BadInput


def read_date(text: str) -> str:
    """The usual spelling of a date."""
    try:
        return date.fromisoformat(text.strip().replace("/", "-")).isoformat()
    except ValueError:
        why = f'"{text[:40]}" is not a date. Write year-month-day, as in 2026-10-14.'
        raise BadInput(why) from None


def days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def days_after(first: str, days: int) -> str:
    """That many days later, or the calendar's last day."""
    days = min(days, days_between(first, date.max.isoformat()))
    return (date.fromisoformat(first) + timedelta(days)).isoformat()
