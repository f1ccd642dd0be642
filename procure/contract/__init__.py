"""The shared vocabulary: data models, digests and errors. Nothing here does I/O."""
