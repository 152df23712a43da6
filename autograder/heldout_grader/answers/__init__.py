"""Turn answers into plain data, and judge that data against a key."""
