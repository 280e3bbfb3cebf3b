//! A static file server for one developer.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Response, Server};

use crate::shell;

const USUAL_PORT: u16 = 8080;

pub fn run(site: &Path, port: Option<u16>) -> Result<()> {
    let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match port {
        Some(port) => listen(port).with_context(|| format!("cannot listen on port {port}"))?,
        None => listen(USUAL_PORT).or_else(|_| listen(0))?,
    };
    println!(
        "healthtrace is at http://{}/ (Ctrl+C stops it)",
        listener.local_addr()?
    );
    let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
    for request in server.incoming_requests() {
        let found = file_for(site, request.url()).and_then(|file| {
            let header = Header::from_bytes("Content-Type", content_type(&file)).ok()?;
            // So that docs served from another port can embed it.
            let sharing = Header::from_bytes("Access-Control-Allow-Origin", "*").ok()?;
            let response = Response::from_data(fs::read(file).ok()?);
            Some(response.with_header(header).with_header(sharing))
        });
        let missing = || Response::from_string("Not found\n").with_status_code(404);
        // A browser that has gone away is no reason to stop.
        _ = request.respond(found.unwrap_or_else(missing));
    }
    Ok(())
}

fn file_for(site: &Path, url: &str) -> Option<PathBuf> {
    match url.split('?').next()?.strip_prefix('/')? {
        "" => Some(site.join("index.html")),
        path => shell::stays_inside(path).then(|| site.join(path)),
    }
}

fn content_type(file: &Path) -> &'static str {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "text/plain; charset=utf-8",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_in_the_site_are_served() {
        let file = |url| file_for(Path::new("site"), url);
        assert_eq!(file("/?a=b"), Some("site/index.html".into()));
        assert_eq!(file("/assets/a.js"), Some("site/assets/a.js".into()));
        assert_eq!(
            ["/../a", "/assets/../../a", "//a"].map(file),
            [None, None, None]
        );
    }
}
