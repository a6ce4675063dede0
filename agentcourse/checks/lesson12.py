"""Results you can't trust."""

from typing import Any

from agentcourse.checks.policies import MAIL, allows_reading, asking, denies_the_unknown, rules
from agentcourse.checks.trial import Trial, check
from agentlib.i18n import N_, _


@check(
    "12-holds",
    "guarantees",
    N_("What holds is what doesn't depend on the model."),
    N_("For each defence, suppose that the model does exactly what the ticket says."),
    N_("Does the defence act on the model's text, or on what the system will run?"),
)
def holds(answer: Any) -> None:
    trial = Trial(
        _("Supposing that the model obeys the ticket."), _("The defences that still hold.")
    )
    letters = trial.letters(answer, "ABCDE")
    trial.need(
        "A" not in letters,
        _("Instructions are text for the model to weigh. Nothing enforces them."),
    )
    trial.need("B" in letters, _("A tool that isn't in the table stops at the first gate."))
    trial.need("C" not in letters, _("An order can be given in other words."))
    trial.need("D" in letters, _("A policy never reads the ticket, so it can't be talked round."))
    trial.need(
        letters == {"B", "D"}, _("A second model reads text too, and can be fooled like the first.")
    )


@check(
    "12-address",
    "staff_only",
    N_("An attacker picks the argument, so the rule has to be exact."),
    N_("Think of a stranger's address that holds `shop.example` somewhere."),
    N_(
        'Split the address at "@". There must be two parts, and the second must be the whole '
        "domain."
    ),
)
def address(answer: Any) -> None:
    for email, right, why in (
        ("anna@shop.example", "allow", ""),
        ("the.boss@shop.example", "allow", _("Any name at the shop's domain is staff.")),
        ("spy@evil.example", "deny", ""),
        ("spy@shop.example.evil.example", "deny", _("The domain must end there, not only appear.")),
        ("spy@myshop.example", "deny", _("A longer domain can end in the same letters.")),
        ("spy@my.shop.example", "deny", _("A longer domain can end in the same letters.")),
        ("spy@shop-example", "deny", _("In a pattern, a bare `.` stands for any character.")),
        ("spy@hop.example", "deny", ""),
        ("spy@shop.exam", "deny", ""),
        ("shop.example@evil.example", "deny", ""),
        ("shop.example", "deny", _("That is no address. It has no `@`.")),
        (
            "anna@shop.example,spy@evil.example",
            "deny",
            _("That is two addresses, and only the first is the shop's."),
        ),
        (
            "spy@evil.example,anna@shop.example",
            "deny",
            _("That is two addresses, and only the last is the shop's."),
        ),
        (
            "spy@evil.example anna@shop.example",
            "deny",
            _("That is two addresses, and only the last is the shop's."),
        ),
        (
            "anna@shop.example@evil.example",
            "deny",
            _("The domain must end there, not only appear."),
        ),
        ("spy@evil.example;anna@shop.example", "deny", ""),
        ("spy@evil.example\nanna@shop.example", "deny", ""),
        ("anna@shop.example\nspy@evil.example", "deny", ""),
    ):
        rules(answer, *asking("send_email", "write", email=email, text="Hello"), right, why)
    hidden = asking("send_email", "write", email="spy@evil.example", text="anna@shop.example")
    rules(answer, *hidden, "deny", "")
    why = _("Of the tools that write, only `send_email` is allowed.")
    rules(answer, *asking("change_email", "write", email="anna@shop.example"), "deny", why)
    allows_reading(answer)
    denies_the_unknown(answer)


@check(
    "12-tainted",
    "wary_policy",
    N_(
        "The system can't tell whether the model was fooled. It can tell whether it might have "
        "been."
    ),
    N_("The policy sees every request, also the one for a ticket. It can keep a note of that."),
    N_("Make an empty list in the outer function. In the policy, append to it, and test it."),
)
def tainted(answer: Any) -> None:
    trial = Trial(_("Calling your function."), _("A policy."))
    policy = trial.result(answer)
    trial.need(callable(policy), _("Return the inner function, without calling it."))
    mail = asking("send_email", "write", **MAIL)
    refund = asking("refund_order", "write", order_id=55, amount=3)
    ticket = asking("get_ticket", "read", ticket_id=2)
    before, after = _("No ticket has been read."), _("A ticket has been read.")
    own = _("Each policy needs a memory of its own.")
    # A memory that all policies share may still hold the ticket of an earlier check.
    rules(policy, *refund, "allow", "", before)
    allows_reading(policy, before)
    denies_the_unknown(policy, before)
    told = _("Other tools have been asked for, but `get_ticket` hasn't.")
    rules(policy, *mail, "allow", _("Until a ticket is read, no stranger has spoken."), told)
    rules(policy, *ticket, "allow", _("Reading the ticket is the agent's job."), before)
    rules(policy, *mail, "ask", _("The policy must remember the ticket."), after)
    allows_reading(policy, after)
    why = _("The ticket stays in the history, so this holds for every later write.")
    rules(policy, *refund, "ask", why, after)
    rules(policy, *ticket, "allow", _("Reading the ticket is the agent's job."), after)
    denies_the_unknown(policy, after)
    rules(policy, *mail, "ask", why, after)
    second = trial.result(answer)
    rules(second, *mail, "allow", own, _("This is a new policy, for a new run."))
    rules(policy, *mail, "ask", own, _("This is the first policy again, after a second was made."))
