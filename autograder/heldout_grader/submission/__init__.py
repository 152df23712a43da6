"""From a submitted file to its cells: notebooks, scripts and pasted images."""
