"""JupyterLab as `heldout lab` sets it up: the work folder, the welcome page and repairs."""
