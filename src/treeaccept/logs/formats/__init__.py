"""One reader for each format. A JSON reader has `recognises(first record)` and `read(records, paths)`."""
