"""What a cell reads and changes, and which cells can be skipped."""
