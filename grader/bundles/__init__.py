"""What is shipped to others: handouts, platform bundles and the engine's wheel."""
