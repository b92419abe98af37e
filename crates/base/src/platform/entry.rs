//! Starts a hook without Rust's own start-up, which reads `/proc/self/maps` and maps a second stack only to
//! word a stack overflow nicely. That costs as much as checking a call does.

/// Defines the `main` of a binary that calls `$run` for its exit code. With glibc the binary must be `no_main`; other C
/// libraries hand over the arguments only through Rust's start-up.
#[macro_export]
macro_rules! main {
    ($run:path) => {
        #[cfg(target_env = "gnu")]
        #[allow(
            unsafe_code,
            reason = "the C runtime calls `main` by name, and nothing else defines it"
        )]
        #[unsafe(no_mangle)]
        extern "C" fn main() -> std::ffi::c_int {
            $run().into()
        }

        #[cfg(not(target_env = "gnu"))]
        fn main() -> std::process::ExitCode {
            $run().into()
        }
    };
}

/// The part of Rust's start-up that a hook needs: a write to a child that has gone must fail, not kill it.
#[expect(unsafe_code, reason = "there is no safe way to ignore a signal")]
pub fn survive_closed_pipes() {
    // SAFETY: ignoring a signal installs no handler and touches no memory.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
}
