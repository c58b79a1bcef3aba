"""What all experiments share: settings, jobs, storage, intervals, charts and verdicts."""
