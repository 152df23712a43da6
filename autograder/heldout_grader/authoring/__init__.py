"""From a master to its student notebook and key, and the proof that they are sound."""
