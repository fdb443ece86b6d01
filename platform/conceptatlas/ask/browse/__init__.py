"""What the HTTP API and the pages show of an atlas: papers, concepts, topics, authors and venues."""
