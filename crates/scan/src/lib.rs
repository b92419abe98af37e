//! What to scan for secrets, and what to do about a finding.
