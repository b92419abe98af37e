//! The agent's notes and the project's docs, the checks on them, and the gate.
