//! Drives the real Claude Code against a scripted model on loopback.
