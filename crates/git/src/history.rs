//! Questions about what a repository holds now and once held.
