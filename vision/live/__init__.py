"""The parts of `vision.watcher`, which turns a run of frames into readings."""
