"""The README that a site has, in place of the one that tells how to install the course."""

from agentcourse.course import INDEX
from agentcourse.site.addresses import INSTALL, translated
from agentlib.i18n import _, language


def readme(with_model: bool) -> str:
    # JupyterLite takes any relative link for a file of its own. The bar knows this one's class.
    link = f'class="al-install" lang="{language()}" href="{translated(INSTALL, language())}"'
    install = f"<a {link}>{_('Install the course')}</a>"
    live = _(
        "For a goal of your own, press *Run the real model here*. That fetches the small one from "
        "this site (0.5 GB, once), and it answers live, in this tab. Nothing that you type is sent "
        "anywhere. It needs a recent Chrome or Edge, and 4 GB of memory."
    )
    only_at_home = _(
        "On this site, a goal of your own gets no answer from them. Once the course is installed "
        "on your computer, one click fetches the small one and runs it live."
    )
    parts = [
        f"# {_('How an agent uses tools')}",
        _(
            "This copy of the course runs in your browser, with nothing to install. Begin with "
            "[the list of lessons]({index}). Each lesson ends with a link to its exercises."
        ).format(index=translated(INDEX, language())),
        f"## {_('Your work')}",
        _(
            "Your notebooks save themselves, in this browser alone. While a notebook is open, a "
            "bar stands above it. *Download my work* gives you one zip, to keep or to hand in. "
            "*Load my work* brings that zip into another browser."
        ),
        f"## {_('A real model')}",
        _(
            "The lessons have two, [a small one](docs/real-model.md) and "
            "[a large one](docs/large-model.md). Both play replies that were recorded."
        ),
        live if with_model else only_at_home,
        f"## {_('On your own computer')}",
        _(
            "{install} for other models, and for the few cells that "
            "[a browser can't run](docs/site.md#what-differs-in-a-browser). The pages in `docs` "
            "and the programs in `examples` are written for the installed course."
        ).format(install=install),
    ]
    return "\n\n".join(parts) + "\n"
