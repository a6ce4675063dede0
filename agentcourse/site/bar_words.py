"""What the bar above JupyterLab says, by the keys that its code uses."""

from agentlib.i18n import _, in_language


def bar_words(code: str) -> dict[str, str]:
    with in_language(code):
        return _controls() | _states() | _news()


def _controls() -> dict[str, str]:
    return {
        "home": _("Front page"),
        "name": _("Your full name"),
        "download": _("Download my work"),
        "load": _("Load my work"),
        "remove": _("Remove the model"),
        "removed": _("The real model is gone from this browser. Your work is as it was."),
        "dismiss": _("Close this message"),
        "whyName": _("A hand-in needs your name, so that your lecturer knows whose it is."),
        "withoutName": _("Only keep a copy"),
    }


def _states() -> dict[str, str]:
    """How safe the work is. One of these always shows."""
    return {
        "kept": _(
            "Your work lives in this browser alone. Download it to keep it, or to hand it in."
        ),
        "mayClear": _(
            "This browser may erase your work, as private windows do, and Safari after a week "
            "away. Download it to keep it."
        ),
        "newWork": _("You have new work. Download it before you leave: this browser may erase it."),
        "notKept": _(
            "This window can't keep your progress. Use an https address, and no private window."
        ),
        "cantSave": _(
            "This browser can't save your changes, and may be out of room. Download your work now."
        ),
    }


def _news() -> dict[str, str]:
    """What an action came to."""
    loaded = _("Files loaded: {count}.")
    beside = _("You had changed these here too, so both versions are kept: {names}")
    return {
        "nothing": _("You have changed nothing yet."),
        "downloaded": _("Downloaded {name}. Hand in that file, or load it on another computer."),
        "unnamed": _(
            "Downloaded {name}, with no name in it. To hand in, type your name and download again."
        ),
        "loaded": loaded,
        "nothingNew": _("The files in that zip are here already, so none was added."),
        "beside": f"{loaded} {beside}",
        "other": _(
            "This file was changed elsewhere too, perhaps in another tab. That version is kept "
            "as {name}"
        ),
        "released": _("The course has changed. Your work stays, with the new beside it: {names}"),
        "damaged": _("This is no download of your work, or it is damaged. Nothing was changed."),
        "newer": _("A newer release of the course made this file. Nothing was changed."),
        "offline": _(
            "You are offline. Your work is still saved, and you can download it. Don't reload: "
            "the page needs a network to open, as does a notebook's Python to start."
        ),
        "taken": _("{name} exists already. Choose another name, or delete that file first."),
        "failed": _("That didn't work: {reason}"),
    }
