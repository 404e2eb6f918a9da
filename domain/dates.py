"""Calendar arithmetic on dates written as year-month-day. It never reads the clock."""

from datetime import date, datetime, timedelta

from decklog.domain.errors import BadInput

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def read_date(text: str) -> str:
    """The usual spelling of a date."""
    try:
        return date.fromisoformat(text.strip().replace("/", "-")).isoformat()
    except ValueError:
        why = f'"{text[:40]}" is not a date. Write year-month-day, as in 2026-10-14.'
        raise BadInput(why) from None


def spelt_out(day: str) -> str:
    """`14 October 2026`, in English whatever the machine's language."""
    when = date.fromisoformat(day)
    return f"{when.day} {MONTHS[when.month - 1]} {when.year}"


def date_of(time: str) -> str:
    """The date in an ISO 8601 time, however that is spelt."""
    return datetime.fromisoformat(time).date().isoformat()


def days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def days_after(first: str, days: int) -> str:
    """That many days later, or the calendar's last day."""
    days = min(days, days_between(first, date.max.isoformat()))
    return (date.fromisoformat(first) + timedelta(days)).isoformat()
