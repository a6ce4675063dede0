"""Tools from elsewhere."""

from typing import Any

from agentcourse.checks import samples
from agentcourse.checks.samples import ask
from agentcourse.checks.trial import Trial, check, code
from agentlib import execute
from agentlib.i18n import N_, _


@check(
    "13-effects",
    "effects",
    N_("You judged each tool by what it does, not by what it claims."),
    N_("Go by the last column. The server's marks are only claims."),
    N_("If you can't tell what a tool does, leave it out of the dict. The policy then denies it."),
)
def effects(answer: Any) -> None:
    trial = Trial(_("Reading your dict."), _("An effect for each tool that you can vouch for."))
    trial.given(answer, dict, _("Answer with a dict, from tools' names to effects."))
    trial.need(
        answer.get("find_event") == "read" and answer.get("add_event") == "write",
        _("One tool only looks, and one adds something. Name both, with their effects."),
    )
    trial.need(
        answer.get("clean_up") == "delete",
        _("The read-only mark is a claim. Go by what the code does."),
    )
    trial.need(
        not answer.get("sync"), _("Nobody knows what `sync` does. With no effect, it is denied.")
    )


@check(
    "13-server",
    "make_server",
    N_("Any MCP client could use that server now."),
    N_("Make an `MCPServer`, define the tool under `@server.tool()`, and return the server."),
    N_("The tool needs a docstring and the hint `text: str`. `len(text.split())` counts words."),
)
def server(answer: Any) -> None:
    from mcp.server.mcpserver import MCPServer  # slow to load

    from agentlib.mcp import connect

    trial = Trial(_("Connecting to your server."), _("A described tool, `count_words(text)`."))
    made = trial.result(answer)
    trial.need(isinstance(made, MCPServer), _("Return the server itself, and don't run it."))
    with connect(made, timeout=5) as tools:
        trial.did = _("Its tools are {names}.").format(names=code([each.name for each in tools]))
        spec = next((each.spec for each in tools if each.name == "count_words"), None)
        if spec is None:
            trial.fail(_("A server offers only the functions that have its decorator."))
        trial.need(spec["description"], _("The description comes from the docstring."))
        trial.need(
            [*spec["parameters"]["properties"]] == ["text"],
            _("Keep the parameters that the exercise gives, in the same order."),
        )
        for text, right in (("one two three", "3"), ("  tea   time ", "2")):
            trial = Trial(_("The text {text}.").format(text=code(text)), right)
            seen = execute(ask("count_words", text=text), tools).text
            trial.need(
                seen == right,
                _("Count the words of the text that is given, however they are spaced."),
                _("The model would read {spec}.").format(spec=code(seen)),
            )


@check(
    "13-names",
    "combine",
    N_("Each request now has only one meaning, and a policy can tell the servers apart."),
    N_("In a dict of tools, the key is the name that the model sees."),
    N_('Go through each server, and each of its tools. The key is `f"{server}_{tool.name}"`.'),
)
def names(answer: Any) -> None:
    user, train, mugs = (samples.table()[n] for n in ("get_user_data", "find_train", "count_mugs"))
    other = user.described_as("Another.")
    for servers, why in (
        (
            {"shop": [user], "club": [other]},
            _("Put the server's name in front, so that neither tool replaces the other."),
        ),
        (
            {"a": [train, mugs], "b": [], "c": [mugs]},
            _("Take every tool of every server that you are given."),
        ),
    ):
        right = {f"{name}_{tool.name}": tool for name, tools in servers.items() for tool in tools}
        trial = Trial(_("The servers {servers}.").format(servers=code(servers)), code(right))
        result = trial.result(answer, servers)
        trial.need(isinstance(result, dict), _("Return a dict, from the new names to the tools."))
        trial.need(result == right, why)
