"""Match a submission's cells to the lesson, run them, and give verdicts."""
