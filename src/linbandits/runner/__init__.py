"""From a config to cached files: settings, jobs, cache keys, and the stages that run them."""
