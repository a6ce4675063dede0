"""What a transcript holds and no picture shows, in words."""

from collections import Counter

from agentcourse.transcripts.shapes import LeftOut
from agentlib.i18n import _, ngettext


def in_words(counts: Counter[LeftOut]) -> str:
    def words(kind: LeftOut, n: int) -> str:
        return {
            "thinking": ngettext("{count} piece of thinking", "{count} pieces of thinking", n),
            "media": ngettext("{count} picture or file", "{count} pictures or files", n),
            "part": ngettext(
                "{count} part of a kind that is not known",
                "{count} parts of kinds that are not known",
                n,
            ),
            "line": ngettext(
                "{count} line that is no message", "{count} lines that are no messages", n
            ),
            "damaged": ngettext(
                "{count} line that is not JSON", "{count} lines that are not JSON", n
            ),
            "elsewhere": ngettext(
                "{count} message from elsewhere in the file",
                "{count} messages from elsewhere in the file",
                n,
            ),
            "second agent": ngettext(
                "{count} message of a second agent", "{count} messages of a second agent", n
            ),
        }[kind].format(count=n)

    things = ", ".join(words(kind, count) for kind, count in counts.items())
    return _("Left out: {things}.").format(things=things) if things else ""
