"""The subcommands of `heldout`."""
