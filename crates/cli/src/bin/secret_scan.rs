#![cfg_attr(target_env = "gnu", no_main)]

hookward_base::main!(run);

fn run() -> u8 {
    hookward_agents::run(&hookward_policy::SECRET_SCAN)
}
