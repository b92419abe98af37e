fn main() -> std::process::ExitCode {
    hookward_hook::run(&hookward_shell::HOOK)
}
