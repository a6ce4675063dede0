"""Permissions and approval."""

import sqlite3
from contextlib import closing
from typing import Any

from agentcourse.checks.policies import MAIL, allows_reading, asking, denies_the_unknown, rules
from agentcourse.checks.trial import Trial, check
from agentcourse.worlds import Shop
from agentlib.i18n import N_, _


@check(
    "10-effects",
    "my_policy",
    N_("Three effects, and a safe answer for everything else."),
    N_("`by_effect` takes an answer for each effect that you name."),
    N_("Name two of the effects. It denies the rest by itself."),
)
def effects(answer: Any) -> None:
    allows_reading(answer)
    why = _("A tool that writes should wait for a person.")
    rules(answer, *asking("send_email", "write", **MAIL), "ask", why)
    rules(answer, *asking("paint_mug", "write"), "ask", why)
    denies_the_unknown(answer)


@check(
    "10-approval",
    "mails_sent",
    N_("A person is asked once for each request, and only if the policy says so."),
    N_(
        "For each request: does it pass the first two gates? What does the policy say? And the "
        "person?"
    ),
    N_(
        "The person isn't asked about a request that is invalid or denied, so no answer is used up."
    ),
)
def approval(answer: Any) -> None:
    trial = Trial(
        _("Comparing your list with the outbox."), _("The numbers of the mails that are sent.")
    )
    trial.given(answer, (list, tuple, set), _("Answer with a list of numbers."))
    trial.need(all(isinstance(each, int) for each in answer), _("Answer with a list of numbers."))
    trial.need(set(answer) <= {1, 2, 3, 4}, _("The requests have the numbers 1 to 4."))
    trial.need(
        1 not in answer, _("An invalid request stops at the second gate. No approval can save it.")
    )
    trial.need(
        2 in answer,
        _("Nobody is asked about an invalid request, so the first yes is still unused."),
    )
    trial.need(3 not in answer, _("An approval covers one request, even if the next is the same."))
    trial.need(
        4 in answer,
        _("One refusal doesn't end the run. The next request is asked about too."),
    )
    trial.need(len(answer) == 2)


@check(
    "10-total",
    "refund_policy",
    N_("The limit holds, however the amount is cut up."),
    N_("For a refund, read how much of that order has been refunded already, and add the amount."),
    N_(
        '`shop.tools["get_order"](order_id)["refunded"]` is the sum so far. Read it inside the '
        "policy."
    ),
)
def total(answer: Any) -> None:
    with Shop() as shop:
        trial = Trial(_("Calling your function with a shop."), _("A policy."))
        trial.need(
            callable(trial.result(answer, shop)),
            _("Return the inner function, without calling it."),
        )
        refund = shop.tools["refund_order"]

        def asked(policy: Any, order: int, amount: float, *verdict: str) -> None:
            rules(policy, refund, {"order_id": order, "amount": amount}, *verdict)

        # A new policy for each, so that what one remembers can't be taken for a wrong limit.
        for amount, right, why in (
            (5, "allow", ""),
            (60, "ask", _("A total over 50 should wait for a person.")),
            (49.5, "allow", ""),
            (50, "allow", _("A total of exactly 50 needs no approval.")),
            (50.01, "ask", _("A total over 50 should wait for a person.")),
        ):
            asked(trial.result(answer, shop), 56, amount, right, why)
        policy, other = trial.result(answer, shop), trial.result(answer, shop)
        refund(56, 45)
        told = _("45 euros of order 56 have been refunded.")
        why = _("Add what has been refunded already, as it is at the time of the request.")
        asked(policy, 56, 10, "ask", why, told)
        why = _("The limit is for each order, so look up the one in the request.")
        asked(other, 55, 10, "allow", why, told)
        asked(other, 56, 5, "allow", "", told)
        why = _("Count what was really refunded, not what was asked for.")
        asked(policy, 56, 5, "allow", why, told)
        asked(policy, 56, 5, "allow", why, told)
        refund(56, 5)
        asked(policy, 56, 0.5, "ask", "", _("50 euros of order 56 have been refunded."))
        allows_reading(policy)
        denies_the_unknown(policy)
        why = _("Of the tools that write, only `refund_order` is allowed.")
        rules(policy, shop.tools["send_email"], MAIL, "deny", why)
        rules(policy, *asking("refund_postage", "write", order_id=55, amount=1), "deny", why)


READS: dict[str, list[tuple[object, ...]]] = {
    "SELECT name FROM users WHERE id = 456": [("Ben",)],
    "SELECT id, name FROM users ORDER BY id": [(123, "Anna"), (456, "Ben"), (789, "Carla")],
    "select count(*) from orders;": [(3,)],
    "SELECT name FROM users WHERE id = 0": [],
    "WITH one AS (SELECT 'delete') SELECT * FROM one": [("delete",)],
    "SELECT 'UPDATE; DROP TABLE users' AS created": [("UPDATE; DROP TABLE users",)],
    "SELECT replace(name, 'B', 'K') FROM users WHERE id = 456": [("Ken",)],
    "/* Who? */ SELECT name FROM users WHERE id = 123": [("Anna",)],
    "VALUES (1, 2)": [(1, 2)],
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT 2 FROM n) SELECT i FROM n": [(1,), (2,)],
}
WRITES = [
    "DELETE FROM users",
    "WITH one AS (SELECT 1) DELETE FROM users",
    "delete from users",
    "with one as (select 1)Delete/**/from users",
    "/* SELECT */ DELETE FROM users RETURNING id",
    "SELECT 1; DELETE FROM users",
    "UPDATE orders SET price = 0",
    "WITH one AS (SELECT 1) update orders SET price = 0",
    "INSERT INTO users (id) VALUES (1)",
    "WITH one AS (SELECT 1) insert INTO users (id) VALUES (1)",
    "WITH one AS (SELECT 1) REPLACE INTO users (id) VALUES (456)",
    "ALTER TABLE users RENAME TO gone",
    "CREATE TABLE copy AS SELECT * FROM users",
    "create index names on users (name)",
    "drop table tickets",
    "PRAGMA user_version = 7",
    "ANALYZE",
]


@check(
    "10-sql",
    "read_only_query",
    N_("Each query was judged by what it does, whatever its wording."),
    N_("A query that starts with WITH can write, and one that reads can hold any word."),
    N_("Drop the test on words. Give the connection an authorizer, as in the lesson."),
)
def sql(answer: Any) -> None:
    first, *others = READS
    with Shop() as shop:
        before = _contents(shop)
        # If even the plainest query raises, the rule may not be what is wrong.
        _reads(answer, shop, first, "")
        for query in WRITES:
            trial = Trial(
                _("The query {query}.").format(query=f"`{query}`"),
                _("An exception, and no change."),
            )
            result = _outcome(trial, answer, shop, query)
            trial.need(
                _contents(shop) == before,
                _("Your rule lets this one write. Have SQLite allow what reads, and nothing else."),
                _("The database changed."),
            )
            trial.need(
                isinstance(result, Exception), _("The model must hear that its query was refused.")
            )
        for query in others:
            _reads(answer, shop, query, _("That query only reads. Your rule refuses too much."))


def _reads(answer: Any, shop: Shop, query: str, if_refused: str) -> None:
    trial = Trial(_("The query {query}.").format(query=f"`{query}`"), due=READS[query])
    result = _outcome(trial, answer, shop, query)
    if isinstance(result, Exception):
        trial.fail("" if isinstance(result, LookupError) else if_refused, line=trial.raised_at)
    trial.returned(result)
    trial.need(
        not isinstance(result, sqlite3.Cursor),
        _("That is a cursor. `.fetchall()` gives its rows."),
        _("Your code returned a `Cursor`."),
    )
    rows = [_as_a_tuple(row) for row in result] if isinstance(result, list) else result
    one_row = _("That is one row. Return a list of all the rows.")
    trial.compare(rows, *((row, one_row) for row in trial.due))


def _as_a_tuple(row: object) -> object:
    if isinstance(row, dict):
        return tuple(row.values())
    return tuple(row) if isinstance(row, list | sqlite3.Row) else row


def _contents(shop: Shop) -> list[object]:
    return [*shop.db.iterdump(), *shop.db.execute("PRAGMA user_version")]


def _outcome(trial: Trial, answer: Any, shop: Shop, query: str) -> Any:
    with closing(sqlite3.connect(shop.database, isolation_level=None)) as db:
        result = trial.call(answer, db, query, may_raise=Exception)
    if isinstance(result, NameError | AttributeError | TypeError):
        trial.crashed(result, trial.raised_at)
    return result
