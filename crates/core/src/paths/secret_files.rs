//! Which files hold secrets.
