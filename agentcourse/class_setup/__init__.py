"""How a class is set up: its class.toml, and the lecturer's own material."""
