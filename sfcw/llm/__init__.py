"""Fields and reviews from a chat model, paid for once."""
