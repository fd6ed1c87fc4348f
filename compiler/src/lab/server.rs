//! HTTP on loopback. Every address starts with a secret, so that no other page or user can call it.

use std::io::Read;
use std::net::Ipv4Addr;

use anyhow::{Context, Result, anyhow};
use include_dir::{Dir, include_dir};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tiny_http::{Header, Method, Request, Response};

use super::Lab;
use crate::diagnostics::Diagnostic;
use crate::export::draw::Canvas;
use crate::project::Watcher;

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/compiler/src/lab/page");

const MOST_REQUEST_BYTES: u64 = 16 << 20;
const HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'none'",
    ),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

/// The body of an answer, and its media type.
pub(super) struct Reply(&'static str, Vec<u8>);

impl Reply {
    pub fn json(value: impl Serialize) -> Result<Self> {
        Ok(Self("application/json", serde_json::to_vec(&value)?))
    }

    pub fn picture(canvas: &Canvas) -> Result<Self> {
        Ok(Self("image/png", canvas.quick_png()))
    }

    /// Four-byte numbers, in the order of this machine, which is also the browser's.
    pub fn words(words: &[impl bytemuck::NoUninit]) -> Result<Self> {
        Ok(Self("application/octet-stream", bytemuck::cast_slice(words).to_vec()))
    }

    fn refusal(diagnostics: &[Diagnostic]) -> Self {
        Self(
            "application/json",
            serde_json::json!({ "diagnostics": diagnostics }).to_string().into(),
        )
    }
}

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    token: String,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn bind(port: u16) -> Result<Self> {
        let taken = |error| {
            Diagnostic::new("failed", format!("cannot listen on port {port}: {error}"))
                .hint("`--port 0` takes any free one")
        };
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(taken)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| anyhow!("cannot make a token: {error}"))?;
        let port = http.server_addr().to_ip().context("the server has no port")?.port();
        Ok(Self { http, port, token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    /// The address of the page.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Builds and answers until the process ends.
    pub fn serve(&self, lab: &Lab) -> Result<()> {
        let watcher = Watcher::new(&lab.project)?;
        std::thread::scope(|scope| {
            scope.spawn(move || lab.keep_building(&watcher));
            for mut request in self.http.incoming_requests() {
                scope.spawn(move || {
                    let (status, Reply(kind, bytes)) = self.answer(lab, &mut request);
                    let headers = HEADERS.into_iter().chain([("Content-Type", kind)]);
                    let headers =
                        headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok());
                    let response = Response::new(
                        status.into(),
                        headers.collect(),
                        &bytes[..],
                        Some(bytes.len()),
                        None,
                    );
                    // The page may have moved on, and stopped listening.
                    let _ = request.respond(response.with_chunked_threshold(usize::MAX));
                    lab.work_on_runs();
                });
            }
        });
        Ok(())
    }

    fn answer(&self, lab: &Lab, request: &mut Request) -> (u16, Reply) {
        let refuse = |status, why: &str| (status, Reply::refusal(&[Diagnostic::new("usage", why)]));
        let Some(address) = self.admit(request) else {
            return refuse(403, "open the address that `seasonc lab` printed");
        };
        let (path, query) = address.split_once('?').unwrap_or((&address, "{}"));
        let Some(call) = path.strip_prefix("api/") else {
            return file(path)
                .map_or_else(|| refuse(404, "the lab has no such file"), |file| (200, file));
        };
        let is_write = *request.method() == Method::Post;
        let mut arguments: Vec<u8> = percent_encoding::percent_decode_str(query).collect();
        if is_write {
            arguments.clear();
            if request.as_reader().take(MOST_REQUEST_BYTES).read_to_end(&mut arguments).is_err() {
                return refuse(400, "the request was cut short");
            }
        }
        match route(lab, is_write, call, &arguments) {
            Some(Ok(reply)) => (200, reply),
            // A refusal is an answer like any other, which the page shows where it was asked.
            Some(Err(error)) => (202, Reply::refusal(&[Diagnostic::from_error(error)])),
            None => refuse(404, "the lab has no such call"),
        }
    }

    /// The rest of a request's address, if it has the token and comes from the lab's own page.
    fn admit(&self, request: &Request) -> Option<String> {
        let header = |name| {
            request
                .headers()
                .iter()
                .find(|header| header.field.equiv(name))
                .map(|header| header.value.as_str())
        };
        let host = header("Host").filter(|host| {
            ["127.0.0.1", "localhost"].iter().any(|own| *host == format!("{own}:{}", self.port))
        })?;
        let is_own_origin =
            header("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
        let (token, rest) = request.url().strip_prefix('/')?.split_once('/')?;
        // Hashes are compared in constant time.
        (is_own_origin && blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes()))
            .then(|| rest.to_owned())
    }
}

/// Only what is embedded is served, never a file from the disk.
fn file(path: &str) -> Option<Reply> {
    let file = PAGE.get_file(if path.is_empty() { "index.html" } else { path })?;
    let kind = match file.path().extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" => "text/javascript",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(Reply(kind, file.contents().to_vec()))
}

/// A call's arguments are one JSON object: the query of a read, or the body of a write.
fn route(lab: &Lab, is_write: bool, call: &str, arguments: &[u8]) -> Option<Result<Reply>> {
    fn with<T: DeserializeOwned>(
        lab: &Lab,
        arguments: &[u8],
        call: fn(&Lab, T) -> Result<Reply>,
    ) -> Result<Reply> {
        call(lab, serde_json::from_slice(arguments).context("the request's arguments are wrong")?)
    }
    Some(match (is_write, call) {
        (false, "status") => with(lab, arguments, Lab::status),
        (false, "index") => lab.index(),
        (false, "explain") => with(lab, arguments, Lab::explain),
        (false, "body") => with(lab, arguments, Lab::body),
        (false, "map") => with(lab, arguments, Lab::map),
        (false, "place") => with(lab, arguments, Lab::place),
        (false, "channel") => with(lab, arguments, Lab::channel),
        (false, "landforms") => with(lab, arguments, Lab::landforms),
        (false, "gaps") => lab.gaps(),
        (true, "fix") => with(lab, arguments, Lab::fix),
        (true, "undo") => lab.undo(),
        (false, "recipes") => with(lab, arguments, Lab::recipes),
        (true, "check-draft") => with(lab, arguments, Lab::check_draft),
        (true, "launch") => with(lab, arguments, Lab::launch),
        (false, "runs") => lab.list_runs(),
        (true, "cancel") => with(lab, arguments, Lab::cancel),
        (true, "keep") => with(lab, arguments, Lab::keep),
        (false, "city") => with(lab, arguments, Lab::city),
        (false, "streets") => with(lab, arguments, Lab::streets),
        (false, "tile") => with(lab, arguments, Lab::tile),
        (false, "strate") => with(lab, arguments, Lab::strate),
        (false, "strate-plan") => with(lab, arguments, Lab::strate_plan),
        (true, "pieces") => with(lab, arguments, Lab::pieces),
        (false, "densities") => with(lab, arguments, Lab::densities),
        (false, "diff") => with(lab, arguments, Lab::diff),
        _ => return None,
    })
}
