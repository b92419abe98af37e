//! Which paths hold the protection itself: settings, our config and allow lists, git hooks.
