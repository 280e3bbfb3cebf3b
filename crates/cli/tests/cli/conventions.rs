//! What any command-line tool is expected to do.

use healthtrace_report::ARGO_CD_VERSION;

use crate::fleet::{ECHO, widgets};
use crate::{Folder, config_map};

#[test]
fn every_command_has_examples_and_completions() {
    let folder = Folder::new();
    let help = folder.run("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty());
    let named = listed.filter(|line| !line.starts_with("   "));
    let commands: Vec<_> = named
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(
        commands.contains(&"lint") && help.contains("Examples:"),
        "{help}"
    );
    for command in commands.iter().filter(|&&command| command != "help") {
        let ran = folder.run(&format!("{command} --help"));
        ran.assert_says("Examples:");
        ran.assert_says(&format!("healthtrace {command} "));
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        folder
            .run(&format!("completions {shell}"))
            .assert_says("min-coverage");
    }
}

#[test]
fn the_version_names_argo_cds() {
    let ran = Folder::new().run("--version");
    ran.assert_says(&format!("Argo CD {ARGO_CD_VERSION}"));
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let folder = Folder::new()
        .with("all.yaml", widgets(["want: Healthy"; 200]))
        .with("echo.lua", ECHO);
    for words in [
        "check all.yaml --script echo.lua",
        "check all.yaml --script echo.lua --paths",
        "check all.yaml --script echo.lua --format json",
        "lint health.lua",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(words).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), &*output.stderr),
            (Some(0), &[][..]),
            "{words}"
        );
    }
}

#[test]
fn control_characters_from_input_never_reach_the_output() {
    let hostile = r#"want: Healthy, say: "\e]0;x\a\x9b\x7f\u202e\r""#;
    let key = "resource.customizations.health.example.com_Widget";
    let tests = "tests: [{inputPath: one.yaml, healthStatus: {}}]";
    let folder = Folder::new()
        .with("one.yaml", widgets([hostile]))
        .with(
            "all.yaml",
            widgets([hostile; 6]).replace("shop", r#""\e[2J""#),
        )
        .with("health.lua", ECHO)
        .with("health_test.yaml", tests)
        .with(
            "cm.yaml",
            config_map(key, r"return {status = '\27[2J\194\155'}"),
        );
    for words in [
        "check all.yaml --script health.lua",
        "check all.yaml --script health.lua --paths",
        "check one.yaml --script health.lua --format json",
        "check one.yaml --script health.lua --format markdown",
        "check \x1b[2J.yaml",
        "check --now \x1b[2J\u{9b}",
        "test . --filter one",
        "test . --filter \x1b[2J",
        "lint cm.yaml",
        "lint cm.yaml --format github",
    ] {
        let ran = crate::run(folder.command(words).env("CLICOLOR_FORCE", "1"), "");
        let printed = ran.stdout + &ran.stderr;
        let is_obeyed = |char| matches!(char, '\x07' | '\r' | '\x7f' | '\u{9b}' | '\u{202e}');
        let has_sequence = printed.contains("\x1b[2J") || printed.contains("\x1b]");
        assert!(
            !printed.is_empty() && !printed.contains(is_obeyed) && !has_sequence,
            "{words}: {printed:?}"
        );
    }
    let ran = folder.run("check one.yaml --script health.lua --format json");
    assert_eq!(ran.messages(), ["\x1b]0;x\x07\u{9b}\x7f\u{202e}\r"]);
}

#[cfg(target_os = "linux")]
mod terminal {
    use std::fs::File;
    use std::io::Read;
    use std::process::Command;

    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

    use super::{ECHO, Folder, widgets};

    /// What a terminal shows when `attach` connects it to one of the command's outputs.
    fn shown(mut command: Command, attach: fn(&mut Command, File) -> &mut Command) -> String {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let terminal = openpt(flags).unwrap();
        unlockpt(&terminal).unwrap();
        let device = ioctl_tiocgptpeer(&terminal, flags).unwrap();
        let child = attach(command.env("TERM", "xterm"), device.into()).spawn();
        drop(command);
        let mut bytes = Vec::new();
        // Reading ends in an error once the command has closed the terminal.
        _ = File::from(terminal).read_to_end(&mut bytes);
        assert!(child.unwrap().wait().unwrap().success());
        String::from_utf8(bytes).unwrap()
    }

    fn fleet() -> Folder {
        let folder = Folder::new().with("echo.lua", ECHO);
        folder.with("all.yaml", widgets(["want: Healthy"; 8]))
    }

    #[test]
    fn colour_is_for_a_terminal_without_no_color() {
        let (folder, words) = (fleet(), "check all.yaml --script echo.lua");
        assert!(shown(folder.command(words), Command::stdout).contains('\x1b'));
        let mut plain = folder.command(words);
        plain.env("NO_COLOR", "1");
        let plain = shown(plain, Command::stdout);
        assert!(
            plain.contains("Healthy") && !plain.contains('\x1b'),
            "{plain:?}"
        );
    }

    #[test]
    fn progress_shows_only_on_a_terminal() {
        let (folder, words) = (fleet(), "check all.yaml --script echo.lua");
        let bar = shown(folder.command(words), Command::stderr);
        assert!(bar.contains("/8 resources"), "{bar:?}");
        assert_eq!(folder.run(words).stderr, "");
    }

    #[test]
    fn json_on_a_terminal_is_the_same_report_indented() {
        let folder = fleet();
        let words = "check all.yaml --script echo.lua --format json";
        let indented = serde_json::to_string_pretty(&folder.run(words).report()).unwrap();
        let shown = shown(folder.command(words), Command::stdout);
        assert_eq!(shown.replace('\r', ""), indented + "\n");
    }
}
