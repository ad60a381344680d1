"""Reading the files that designers write."""
