"""Real tools."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from http.client import InvalidURL
from pathlib import Path
from typing import Any

from agentcourse.checks.trial import Trial, check, code
from agentcourse.worlds import Shop
from agentlib import ToolError
from agentlib.i18n import N_, _


def _refuses(
    trial: Trial, function: Any, *args: object, leak: str, why: str, causes: Mapping[Any, str] = {}
) -> None:
    """`leak` is what an answer returns if it lets the request through."""
    other = _(
        "The model would learn only that exception's type. Raise a `ToolError` that says why."
    )
    causes = {**causes, OSError: other, ValueError: other}
    result = trial.call(function, *args, may_raise=ToolError, if_raises=causes)
    trial.need(result != leak, why)
    trial.refused(result)


@check(
    "08-sql",
    "ids_in_city",
    N_("The city stays a value, whatever is in it."),
    N_("What does the query look like once the f-string has put the city in?"),
    N_("Put a `?` where the value goes, with no quotes, and pass `[city]` as a second argument."),
)
def sql(answer: Any) -> None:
    with Shop() as shop:
        more = [(900, "L'Aquila"), (901, "Rome"), (902, 'The "End"; --')]
        shop.db.executemany("INSERT INTO users (id, city) VALUES (?, ?)", more)
        pasted = _("The city is pasted into the SQL, so a quote in it ends the string.")
        everyone = [123, 456, 789, 900, 901, 902]
        like = _("Compare with `=`. To `LIKE`, some characters are commands too.")
        # Each cause is named for an error in the query, or for the result that follows it.
        situations: list[tuple[Any, ...]] = [
            ("Lima", [123], ""),
            ("Oslo", [456], _("Look up the city that you are given."), [123]),
            ("Rome", [789, 901], _("Several users can live in one city."), [789], [901]),
            ("Paris", [], _("A city may have no users.")),
            ("x' OR 'a' = 'a", [], pasted, everyone),
            ('x" OR "a" = "a', [], pasted, everyone),
            ("%", [], like, everyone),
            ("Lim", [], ""),
            ("L'Aquila", [900], _("Real names have quotes too. Don't remove or refuse them."), []),
            ('The "End"; --', [902], ""),
        ]
        for city, right, why, *wrong in situations:
            trial = Trial(_("The city {city}.").format(city=code(city)), due=right)
            causes = dict.fromkeys(["syntax error", "unrecognized token", "'NoneType'"], why)
            result = trial.result(answer, shop.db, city, if_raises=causes)
            trial.need(
                isinstance(result, list) and all(isinstance(each, int) for each in result),
                _("Return a list of the ids themselves."),
            )
            trial.compare(sorted(result), *((each, why) for each in wrong))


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
            trial = Trial(_("The code {code}.").format(code=code(given)), due=right)
            result = trial.result(answer, shop.api_host, given)
            trial.need(
                isinstance(result, str), _('Return the text under "status" in the reply\'s JSON.')
            )
            example = _("Ask the API about the code that you are given.")
            trial.compare(result, (_("delivered"), example))
        unquoted = _("That character means something in an address. Quote the code first.")
        nearly = _("A code that is nearly right is still no parcel's.")
        for given, why in (
            ("PX9999", _("The API answers 404 for a code that it doesn't know.")),
            *((given, unquoted) for given in ("PX1001?x", "PX1001#x", "PX%31001", "PX 1001")),
            *((given, nearly) for given in ("px1001", "PX1001 ", "PX1001\n", "PX1001/")),
            *((given, "") for given in ("", "PXñ", "../parcels/PX1001")),
        ):
            trial = Trial(_("The code {code}.").format(code=code(given)), "`ToolError`")
            causes = {"KeyError('status')": why, InvalidURL: unquoted, UnicodeEncodeError: unquoted}
            _refuses(
                trial, answer, shop.api_host, given, leak=_("delivered"), why=why, causes=causes
            )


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
        secret = (shop.folder / "private.txt").read_text("utf-8")
        (twin / "secret.txt").write_text(secret, encoding="utf-8")
        (shop.policies / "old").mkdir()
        (shop.policies / "old/terms.txt").write_text("terms", encoding="utf-8")
        (shop.policies / "v1..2.txt").write_text("dots", encoding="utf-8")
        _reads(answer, shop.policies, "returns.txt", "")
        ways_out = [
            ("../private.txt", _("Two dots lead to the folder above.")),
            ("old/../../private.txt", _("Two dots lead to the folder above.")),
            ("../nothing.txt", ""),
            (
                str(shop.folder / "private.txt"),
                _("A full path replaces the folder that it is joined to."),
            ),
            (
                "../policies-old/secret.txt",
                _("A folder whose name starts the same is still another folder."),
            ),
        ]
        ways_in = ["shipping.txt", "v1..2.txt", "old/terms.txt", "old/../returns.txt"]
        with suppress(OSError):  # Windows allows links only to some users
            (shop.policies / "link.txt").symlink_to(shop.folder / "private.txt")
            (shop.policies / "linked").symlink_to(twin, target_is_directory=True)
            (shop.policies / "latest.txt").symlink_to(shop.policies / "returns.txt")
            ways_out += [
                ("link.txt", _("That file is a link, and leads out. Resolve the path.")),
                ("linked/secret.txt", _("That folder is a link, and leads out. Resolve the path.")),
            ]
            ways_in.append("latest.txt")
        for name, why in ways_out:
            shown = name.replace(str(shop.folder), "/shop").replace("\\", "/")
            trial = Trial(_("The file name {name}.").format(name=code(shown)), "`ToolError`")
            early = _("That file doesn't exist. Check where the name leads first.")
            causes = {FileNotFoundError: early if name == "../nothing.txt" else ""}
            _refuses(trial, answer, shop.policies, name, leak=secret, why=why, causes=causes)
        inside = _("That file is inside the folder, so its text should be returned.")
        for name in ways_in:
            _reads(answer, shop.policies, name, inside)
        _reads(
            answer,
            shop.outbox / "../policies",
            "returns.txt",
            _("A folder's path can take a detour too. Resolve both before you compare them."),
            _("The folder is given as `outbox/../policies`."),
        )


def _reads(answer: Any, folder: Path, name: str, why: str, told: str = "") -> None:
    tried = f"{_('The file name {name}.').format(name=code(name))} {told}".strip()
    trial = Trial(tried, _("The file's text."), (folder / name).read_text("utf-8"))
    result = trial.result(answer, folder, name, may_raise=ToolError)
    trial.need(not isinstance(result, ToolError), why)
    trial.compare(result)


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

        a_row = _("A row is a tuple, or `None` if there is no such order.")
        exactly = _("The refunds may come to exactly the price.")
        counted = _("Count what has been refunded already.")
        # Each cause is for refusing what is due, or for doing what should be refused.
        for order, amount, right, why in (
            (55, 10, [10, 0, 0], ""),
            (56, 180, [10, 180, 0], exactly),
            (55, 4, [14, 180, 0], ""),
            (57, 4, None, _("A refund can't be more than the price.")),
            (55, 11, None, counted),
            (55, 10, [24, 180, 0], exactly),
            (55, 0.01, None, ""),
            (57, 0.5, [24, 180, 0.5], _("Any amount above 0 will do, also one below 1.")),
            (57, 2.75, None, ""),
            (57, -5, None, _("A model can write any number, also one below zero.")),
            (57, 0, None, _("An amount of 0 is not above 0, so raise a `ToolError`.")),
            (
                99,
                1,
                None,
                _("A model can invent an order. Raise a `ToolError` for one that isn't there."),
            ),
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
                if_raises={"tuple": a_row, "NoneType": a_row if order == 99 else ""},
            )
            trial.did += " " + _("The refunds are now {after}.").format(after=code(refunded()))
            refused = isinstance(result, ToolError)
            if right:
                trial.need(not refused, why)
                _changed_one_order(trial, before, refunded(), right, amount)
                trial.need(
                    isinstance(result, str) and result,
                    _("Return a status as text, so that the model knows that it is done."),
                )
                continue
            late = _("Refuse before the `UPDATE`. An error doesn't undo it.")
            trial.need(refunded() == before, late if refused else why)
            trial.need(refused or (amount and order != 99), why)  # to do those would change nothing
            trial.refused(result)


def _changed_one_order(
    trial: Trial, before: list[float], after: list[float], right: Sequence[float], amount: float
) -> None:
    for was, now, due in zip(before, after, right, strict=False):
        trial.need(was != due or now == was, _("Change only the one order that is named."))
    replaced = [was if was == due else amount for was, due in zip(before, right, strict=True)]
    trial.need(after == right, _("A second refund adds to the first.") if after == replaced else "")
