"""Where a site's visitor gets the course for their own computer: from that same site."""

import os

from agentlib.i18n import _, language

SITE = "AGENTCOURSE_SITE"  # the address of the site that this kernel runs on, which only it knows
PAGE = "install.html"


def install_address() -> str:
    page = PAGE if language() == "en" else PAGE.replace(".", f".{language()}.")
    return os.environ.get(SITE, "") + page


def how_to_install() -> str:
    return _("The download and the steps are at {address}").format(address=install_address())
