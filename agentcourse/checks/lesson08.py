"""Real tools."""

import sqlite3
from contextlib import suppress
from typing import Any

from agentcourse.checks.trial import Trial, check, code
from agentcourse.worlds import Shop
from agentlib import ToolError
from agentlib.i18n import N_, _


def _refuses(trial: Trial, function: Any, *args: object, why: str) -> None:
    other = _(
        "The model would learn only that exception's type. Raise a `ToolError` that says why."
    )
    causes = {OSError: other, ValueError: other}
    result = trial.call(function, *args, may_raise=ToolError, if_raises=causes)
    trial.need(isinstance(result, ToolError), why)


@check(
    "08-sql",
    "ids_in_city",
    N_("The city stays a value, whatever is in it."),
    N_("What does the query look like once the f-string has put the city in?"),
    N_("Put a `?` where the value goes, with no quotes, and pass `[city]` as a second argument."),
)
def sql(answer: Any) -> None:
    with Shop() as shop:
        shop.db.execute("INSERT INTO users VALUES (900, 'Dee', 'd@example.com', 'L''Aquila')")
        pasted = _("The city is pasted into the SQL, so a quote in it ends the string.")
        for city, right, why in (
            ("Lima", [123], _("Return a list of the ids themselves.")),
            ("Oslo", [456], _("Look up the city that you are given.")),
            ("x' OR 'a' = 'a", [], pasted),
            ('x" OR "a" = "a', [], pasted),
            ("%", [], _("Compare with `=`. To `LIKE`, some characters are commands too.")),
            ("L'Aquila", [900], _("Real names have quotes too. Don't remove or refuse them.")),
        ):
            trial = Trial(_("The city {city}.").format(city=code(city)), code(right))
            trial.need(
                trial.result(answer, shop.db, city, if_raises={sqlite3.OperationalError: why})
                == right,
                why,
            )


@check(
    "08-http",
    "parcel_status",
    N_("The model gets one short fact, or an error that it can use."),
    N_(
        "Start from the lesson's `track_parcel`. The reply is a dict, and you need one of its "
        "values."
    ),
    N_('Put `quote(code, safe="")` in the address, and look at `response.status` before the body.'),
)
def http(answer: Any) -> None:
    with Shop() as shop:
        for given, right in (("PX1001", _("delivered")), ("PX1002", _("on its way"))):
            trial = Trial(_("The code {code}.").format(code=code(given)), code(right))
            result = trial.result(answer, shop.api_host, given)
            trial.need(
                isinstance(result, str), _('Return the text under "status" in the reply\'s JSON.')
            )
            trial.need(result == right, _("Ask the API about the code that you are given."))
        for given, why in (
            ("PX9999", _("The API answers 404 for a code that it doesn't know.")),
            ("PX1001?x", _("The `?` changed the address. Quote the code first.")),
        ):
            trial = Trial(_("The code {code}.").format(code=code(given)), "`ToolError`")
            result = trial.call(
                answer, shop.api_host, given, may_raise=ToolError, if_raises={KeyError: why}
            )
            trial.need(isinstance(result, ToolError), why)


@check(
    "08-path",
    "read_inside",
    N_("You check where a path ends, not how it is spelled."),
    N_("Which ways out of a folder need no `..`?"),
    N_("Resolve the path first. `is_relative_to` then compares whole folder names."),
)
def path(answer: Any) -> None:
    with Shop() as shop:
        (twin := shop.folder / "policies-old").mkdir()
        (twin / "secret.txt").write_text("secret", encoding="utf-8")
        (shop.policies / "old").mkdir()
        (shop.policies / "old/terms.txt").write_text("terms", encoding="utf-8")
        (shop.policies / "v1..2.txt").write_text("dots", encoding="utf-8")
        ways_out = [
            ("../private.txt", _("Two dots lead to the folder above.")),
            (
                str(shop.folder / "private.txt"),
                _("A full path replaces the folder that it is joined to."),
            ),
            (
                "../policies-old/secret.txt",
                _("A folder whose name starts the same is still another folder."),
            ),
        ]
        with suppress(OSError):  # Windows allows links only to some users
            (shop.policies / "link.txt").symlink_to(shop.folder / "private.txt")
            ways_out.append(
                ("link.txt", _("That file is a link, and leads out. Resolve the path."))
            )
        for name, why in ways_out:
            shown = name.replace(str(shop.folder), "/shop").replace("\\", "/")
            trial = Trial(_("The file name {name}.").format(name=code(shown)), "`ToolError`")
            _refuses(trial, answer, shop.policies, name, why=why)
        for name in ("returns.txt", "shipping.txt", "v1..2.txt", "old/terms.txt"):
            trial = Trial(_("The file name {name}.").format(name=code(name)), _("The file's text."))
            result = trial.call(answer, shop.policies, name, may_raise=ToolError)
            trial.returned(result)
            trial.need(
                result == (shop.policies / name).read_text("utf-8"),
                _("That file is inside the folder, so its text should be returned."),
            )


@check(
    "08-refund",
    "refund",
    N_("A tool that acts guards its own rules, and says what it did."),
    N_(
        "Read the order first. There are three reasons to refuse, and all come before the `UPDATE`."
    ),
    N_(
        "What is left to refund is `price - refunded`. Add the amount to `refunded`; don't "
        "replace it."
    ),
)
def refund(answer: Any) -> None:
    with Shop() as shop:

        def refunded() -> list[float]:
            return [row[0] for row in shop.db.execute("SELECT refunded FROM orders ORDER BY id")]

        for order, amount, right, why in (
            (55, 10, [10, 0, 0], _("Change the one order, by the amount given.")),
            (
                56,
                180,
                [10, 180, 0],
                _("Change the one order that is named. The whole price may be refunded."),
            ),
            (55, 4, [14, 180, 0], _("A second refund adds to the first.")),
            (55, 11, None, _("Count what has been refunded already.")),
            (57, 0, None, _("An amount of 0 is not above 0.")),
            (57, -5, None, _("A model can write any number, also one below zero.")),
            (99, 1, None, _("A model can invent an order.")),
        ):
            before = refunded()
            tried = _(
                "Refunding {amount} of order {order}, when the three orders' refunds are {before}."
            )
            expected = code(right) if right else _("A `ToolError`, and no change.")
            trial = Trial(tried.format(amount=amount, order=order, before=code(before)), expected)
            result = trial.call(
                answer,
                shop.db,
                order,
                amount,
                may_raise=ToolError,
                if_raises={TypeError: _("A row is a tuple, or `None` if there is no such order.")},
            )
            trial.did += " " + _("The refunds are now {after}.").format(after=code(refunded()))
            trial.need(
                refunded() == (right or before) and isinstance(result, ToolError) != bool(right),
                why,
            )
            trial.need(
                not right or (isinstance(result, str) and result),
                _("Return a status as text, so that the model knows that it is done."),
            )
