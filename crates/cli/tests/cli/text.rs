//! The text form. Review changes to it with `cargo insta review`.

use insta::assert_snapshot;

use crate::{Folder, WIDGET, run, saying};

const CHECK: &str = "check widget.yaml --script health.lua";

fn text_for(script: &str) -> String {
    Folder::new().with("health.lua", script).run(CHECK).stdout
}

#[test]
fn a_loop_over_conditions() {
    assert_snapshot!(Folder::new().run(CHECK).stdout);
}

#[test]
fn calls_and_choices() {
    assert_snapshot!(text_for(
        "\
local function is(name, wanted)
  local i = 1
  while i <= #obj.status.conditions do
    local c = obj.status.conditions[i]
    if c.type == name then return c.status == wanted end
    i = i + 1
  end
end
if obj.spec ~= nil or not is(\"Issuing\", \"True\") then
  return {status = \"Suspended\"}
end
local status = is(\"Ready\", \"True\") and \"Healthy\" or \"Progressing\"
return {status = status, message = \"two\\nlines\"}
"
    ));
}

#[test]
fn a_runtime_error() {
    assert_snapshot!(text_for(
        "if obj.spec.paused then\n  return {status = \"Suspended\"}\nend\n"
    ));
}

#[test]
fn a_syntax_error() {
    assert_snapshot!(text_for("if obj.status != nil then\n  return {}\nend\n"));
}

#[test]
fn a_mixed_input_with_configuration() {
    let input = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
---
apiVersion: v1
kind: Pod
metadata: {name: old, deletionTimestamp: 2026-01-02T03:04:05Z}
---
apiVersion: v1
kind: Secret
metadata: {name: token}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: tls}
---
apiVersion: batch/v1
kind: Job
spec:
  schedule: @daily
";
    let config = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations: |
    apps/*:
      health.lua: |
        return {status = \"Healthy\", message = \"Assumed\"}
";
    let folder = Folder::new()
        .with("all.yaml", input)
        .with("argocd-cm.yaml", config);
    assert_snapshot!(folder.run("check all.yaml --config argocd-cm.yaml").stdout);
}

#[test]
fn a_long_path_keeps_its_start_and_its_end() {
    let text = text_for(
        "for i = 1, 1000 do\n  if i == 0 then break end\nend\nreturn {status = 'Healthy'}",
    );
    assert!(text.lines().count() < 400);
    assert!(
        text.contains("more steps") && text.contains("← return"),
        "{text}"
    );
}

#[test]
fn input_cannot_drive_the_terminal() {
    let folder = Folder::new()
        .with(
            "widget.yaml",
            WIDGET.replace("demo", r#""a\e[2J\u202e\x9b""#),
        )
        .with("health.lua", saying(r"obj.metadata.name .. '\r\7'"));
    let text = folder.run(CHECK).stdout;
    assert!(text.contains(r"a\u{1b}[2J\u{202e}\u{9b}\r\u{7}"), "{text}");
    assert!(!text.contains(|char: char| char != '\n' && char.is_control()));
    assert!(!text.contains('\u{202e}'));
}

#[test]
fn colour_is_for_terminals_and_gives_way_to_no_color() {
    let folder = Folder::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = folder.command(CHECK);
        command.envs(variables.iter().map(|name| (name, "1")));
        run(&mut command, "").stdout.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn the_markdown_reply() {
    assert_snapshot!(
        Folder::new()
            .run(&format!("{CHECK} --format markdown"))
            .stdout
    );
}

#[test]
fn a_ticket_with_two_scripts() {
    let [before, after] = ["Degraded", "Healthy"]
        .map(|status| format!("```lua\nreturn {{status = \"{status}\"}}\n```"));
    let ticket = format!("We had this:\n\n{before}\n\nand now this:\n\n{after}\n\n{WIDGET}");
    assert_snapshot!(
        Folder::new()
            .with("ticket.txt", ticket)
            .run("check ticket.txt")
            .stdout
    );
}
