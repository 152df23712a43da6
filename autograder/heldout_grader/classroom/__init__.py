"""A whole class: release, intake, gradebook, feedback, reports and export."""
