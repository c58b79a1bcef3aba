"""What users call: named arms and the rewards' own units, around the algorithm packages."""
