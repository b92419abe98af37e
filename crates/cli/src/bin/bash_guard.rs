#![cfg_attr(target_env = "gnu", no_main)]

hookward_hook::main!(hookward_shell::HOOK);
