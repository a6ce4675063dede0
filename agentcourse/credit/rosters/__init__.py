"""Class lists and other tables as people save them, and the names in them."""
