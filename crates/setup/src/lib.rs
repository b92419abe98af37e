//! Installing and removing hookward: a plan of changes, then applying it.
