"""The checks, one a file. `table.py` lists them and says what a check must declare."""
