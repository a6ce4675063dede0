"""Set-up and build scripts. They are not part of the installed packages."""
