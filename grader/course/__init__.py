"""A course folder as a typed model: its YAML, solutions, frozen cases and seeded variants."""
