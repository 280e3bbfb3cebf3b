//! `healthtrace export`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use healthtrace_engine::export;
use healthtrace_engine::findings::{Detail, bad_usage};
use healthtrace_report::{ExportForm, ExportOptions, Finding, Origin, Resource, Source};

use super::{Job, Target};
use crate::Exit;
use crate::arguments::output_path;
use crate::files::Reader;
use crate::output::print_plain;

const HELP: &str = "\
Examples:
  healthtrace export widget.yaml --script health.lua
  healthtrace export --script health.lua --key '*.example.com/*' --to helm
  healthtrace export widget.yaml --script health.lua --to folder --output resource_customizations

Exit status: 0 exported; 2 unusable input or usage, or a file is in the way.";

#[derive(Debug, Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,

    /// What to make of the script
    #[arg(long, value_enum, default_value_t = Form::ArgocdCm)]
    to: Form,

    /// group/Kind, Kind or a glob to file it under. With --script, no resource is then needed,
    /// except for a folder [default: the script's key, else the resource's kind]
    #[arg(long)]
    key: Option<String>,

    /// The file to write, or the folder to put group/Kind in [default: standard output]
    #[arg(long, value_name = "PATH", value_parser = output_path(), required_if_eq("to", "folder"))]
    output: Option<PathBuf>,

    /// Overwrite files that exist
    #[arg(long, requires = "output")]
    force: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Form {
    /// An entry for the argocd-cm ConfigMap
    ArgocdCm,
    /// Values for the argo-cd chart
    Helm,
    /// resourceHealthChecks for the operator's ArgoCD resource
    Operator,
    /// health.lua, health_test.yaml and testdata, from the table of states
    Folder,
}

pub fn run(arguments: &Arguments) -> Exit {
    let mut job = read(arguments);
    let to = match arguments.to {
        Form::ArgocdCm => ExportForm::ArgocdCm,
        Form::Helm => ExportForm::Helm,
        Form::Operator => ExportForm::Operator,
        Form::Folder => ExportForm::Folder,
    };
    let key = arguments.key.clone();
    let made = job.run(|request, catalog, resource| {
        export(request, catalog, &ExportOptions { to, resource, key })
    });
    let Some(made) = made else {
        return job.finish();
    };
    let mut exit = Exit::Evaluated;
    match &arguments.output {
        None => exit = print_plain(&made.files[0].text),
        Some(output) => match save(&made.files, output, arguments) {
            Ok(remark) => job.remarks.push(remark),
            Err(finding) => job.findings.push(finding),
        },
    }
    if !job.has_error() {
        job.remarks.extend(made.remarks);
    }
    exit.max(job.finish())
}

fn read(arguments: &Arguments) -> Job {
    let input = &arguments.target.input;
    let needs_no_resource =
        input.inputs.is_empty() && arguments.key.is_some() && arguments.to != Form::Folder;
    let Some(script) = input.script.as_ref().filter(|_| needs_no_resource) else {
        return Job::read(&arguments.target, has_own_script);
    };
    let (mut job, mut reader) = (Job::default(), Reader::default());
    job.request.script = reader.file(script);
    job.request.open_libs = input.open_libs;
    job.findings = reader.findings;
    job
}

fn has_own_script(resource: &Resource) -> bool {
    let origin = resource.check.as_ref().map(|check| check.origin);
    matches!(origin, Some(Origin::Script | Origin::Config))
}

/// Writes nothing if any file is in the way. Says what was written.
fn save(files: &[Source], output: &Path, arguments: &Arguments) -> Result<String, Finding> {
    let path_of = |file: &Source| match arguments.to {
        Form::Folder => output.join(&file.name),
        _ => output.to_owned(),
    };
    let mut paths = files.iter().map(path_of);
    if let Some(taken) = paths.find(|path| !arguments.force && path.symlink_metadata().is_ok()) {
        let message = format!("{} exists, so nothing was written.", taken.display());
        return Err(bad_usage::finding(&message).hint("Add --force to overwrite it."));
    }
    for file in files {
        let path = path_of(file);
        write(&path, &file.text, arguments.force).map_err(|error| {
            let message = format!("Cannot write {}: {error}.", path.display());
            bad_usage::finding(&message).hint("Give another --output.")
        })?;
    }
    let first = path_of(&files[0]);
    Ok(match first.parent().filter(|_| files.len() > 1) {
        Some(folder) => format!("Wrote {} files in {}.", files.len(), folder.display()),
        None => format!("Wrote {}.", first.display()),
    })
}

fn write(path: &Path, text: &str, overwrites: bool) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = match overwrites {
        true => File::create(path)?,
        false => File::create_new(path)?,
    };
    file.write_all(text.as_bytes())
}
