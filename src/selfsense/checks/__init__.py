"""One check a file. `table.py` lists them."""
