"""The HTML reports: of a run (`run.py`) and of an audit (`auditing/html.py`), from the same parts."""
