"""Where senses come from, a module each. `inventory` merges them."""
