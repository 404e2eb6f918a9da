"""Commands that keep a slow game moving: its notifications and its deadline."""

from click import argument, option

from decklog.api.campaign import Campaign
from decklog.cli.options import campaign_argument, command, open_campaign, writing_command
from decklog.cli.printing import print_result, remark, tabulated
from decklog.domain.errors import BadInput
from decklog.service.notifications import send_waiting
from decklog.session.session import Written, session_of


@command()
@campaign_argument
@option("--add", metavar="URL", help="A chat's webhook, ntfys://… or mailtos://…")
@option("--side", help="With --add: only for that side. Default: the whole campaign.")
@option("--remove", metavar="ID", help="Send nothing more there.")
@option("--test", metavar="ID", help="Send a test there.")
def notify(
    target: str, add: str | None, side: str | None, remove: str | None, test: str | None
) -> None:
    """List or change where "your move" is sent, and send any that is waiting."""
    if side is not None and add is None:
        raise BadInput("--side says whom a new destination is for, so it goes with --add.")
    if [add, remove, test].count(None) < 2:
        raise BadInput("Give only one of --add, --remove and --test.")
    campaign = open_campaign(target)
    if add is not None:
        campaign.add_notification(add, side)
    if remove is not None:
        campaign.remove_notification(remove)
    if test is not None:
        campaign.test_notification(test)
        remark("The test was sent.")
    found = campaign.notifications()
    send_waiting(session_of(campaign).log)
    columns = ("Id", "Kind", "Address", "For", "Unsent", "Last fault")
    rows = (
        (d.id, d.kind, d.address, d.side or "everyone", str(d.unsent), d.fault or "") for d in found
    )
    lines = tabulated(columns, rows) if found else ["No notifications are sent. Try --add URL."]
    print_result([each._asdict() for each in found], *lines)


@command()
@campaign_argument
@argument("url", help="From your chat's settings, or: off")
def webhook(target: str, url: str) -> None:
    """Say "your move" in a chat."""
    on = url.lower() != "off"
    open_campaign(target).set_webhook(url if on else None)
    print_result({"on": on}, f"The webhook is {'set' if on else 'off'}.")


@writing_command()
@argument("length", required=False, help='The time for each move, as in "3 days" or 36h, or: off')
@option("--go-on", is_flag=True, help="End the step for each side that has missed it.")
def deadline(
    campaign: Campaign, length: str | None, go_on: bool, key: str | None
) -> Written | None:
    """Show or set the deadline, or go on without the sides that have missed it."""
    if go_on and length is not None:
        raise BadInput("Set the deadline or go on after it, but not both at once.")
    if go_on:
        return campaign.go_on(key=key)
    if length is not None:
        return campaign.set_deadline(length, key=key)
    if now := campaign.deadline:
        print_result(now, f"Each side has {now.length} for its move. {now.in_words()}".strip())
    else:
        print_result(None, "There is no deadline.")
    return None
