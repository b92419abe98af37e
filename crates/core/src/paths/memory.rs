//! Which paths hold the agent's memory or instructions.
