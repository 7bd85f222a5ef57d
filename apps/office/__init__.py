"""What spans apps: home pages, the demo, backup, erasure and merging courses."""
