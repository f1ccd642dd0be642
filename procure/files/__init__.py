"""Reading and writing files: the one place that deals with encodings, syntax, limits and atomic writes."""
