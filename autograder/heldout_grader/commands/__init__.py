"""The subcommands of `heldout`, by who uses them."""
