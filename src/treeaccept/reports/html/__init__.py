"""The HTML reports: of a run (`run.py`) and of an audit (`audit.py`), from the same parts."""
