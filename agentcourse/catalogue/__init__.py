"""What a class has to offer: its settings, and the lecturer's own material."""
