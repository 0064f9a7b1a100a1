"""What an LLM is asked to do. Each task is a prompt and a pure parser."""
