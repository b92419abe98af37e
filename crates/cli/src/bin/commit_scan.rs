fn main() -> std::process::ExitCode {
    hookward::commit_scan()
}
