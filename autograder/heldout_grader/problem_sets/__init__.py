"""Problem sets: masters with blanks, which a draw fills in differently for each student."""
