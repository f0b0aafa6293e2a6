"""The expressions of `require` and `done_when`. They may come from strangers."""
