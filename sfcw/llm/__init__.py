"""Asking a chat model: prompts, clients, and the cache that keeps a reply from being paid for twice."""
