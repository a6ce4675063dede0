"""What runs in the site's kernel, where Python has no sockets, threads or other programs."""
