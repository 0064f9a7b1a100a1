"""Remakes the files in ../data: first `weights`, then `usage`, which depends on them."""
