//! The HTTP server, on a thread of its own. All that can be slow happens here, and not in the game.

use crate::call::{Call, Letter, Refusal};
use crate::gate;
use crate::json::object;
use crate::tokens::{Tokens, secret};
use ecs_core::host::Data;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio::time::{sleep, timeout};

const MOST_CONNECTIONS: usize = 64;
const MOST_HEADER_BYTES: usize = 16 << 10;
const MOST_BODY_BYTES: usize = 1 << 20;
/// How long a client has for its head, and for its body.
const TO_SEND: Duration = Duration::from_secs(5);
/// How long the game has to take a call up.
const TO_POLL: Duration = Duration::from_secs(5);
/// How long any connection lasts at most.
const TO_FINISH: Duration = Duration::from_secs(120);

const SCRIPT: &str = include_str!("../page/dist/main.js");
const STYLE: &str = include_str!("../page/dist/main.css");

pub(crate) struct Server {
    url: String,
    /// The thread ends when the sender is dropped.
    running: Option<(oneshot::Sender<Infallible>, JoinHandle<()>)>,
}

struct Shared {
    tokens: Tokens,
    calls: mpsc::Sender<Letter>,
    page: Bytes,
    /// It lets the page run its own script, and nothing else.
    policy: HeaderValue,
}

impl Server {
    /// A port that `is_fixed` is likely to be that of the next run too.
    pub(crate) fn start(
        listener: std::net::TcpListener,
        is_fixed: bool,
    ) -> io::Result<(Self, mpsc::Receiver<Letter>)> {
        let address = listener.local_addr()?;
        let (tokens, nonce) = (Tokens::new(is_fixed.then_some(address.port()))?, secret()?);
        let url = format!("http://{address}/?token={}", tokens.current);
        let policy = format!(
            "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:; \
             connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        );
        let page = format!(
            "<!doctype html><html lang=en><meta charset=utf-8><title>Inspector</title>\
             <meta name=viewport content='width=device-width'><link rel=icon href='data:,'>\
             <style>{STYLE}</style><body><script nonce={nonce}>{SCRIPT}</script></html>"
        );
        let (calls, letters) = mpsc::channel(MOST_CONNECTIONS);
        let policy = HeaderValue::try_from(policy).map_err(io::Error::other)?;
        let shared = Arc::new(Shared { tokens, calls, page: page.into(), policy });

        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_io().enable_time().build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _within = runtime.enter();
            TcpListener::from_std(listener)?
        };
        runtime.spawn(accept(listener, shared));
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("inspector".to_owned());
        let thread = thread.spawn(move || _ = runtime.block_on(stopped))?;
        Ok((Self { url, running: Some((stop, thread)) }, letters))
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process may have run out of files.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let Ok(place) = Arc::clone(&places).try_acquire_owned() else { continue };
        let shared = Arc::clone(&shared);
        tokio::spawn(async move {
            _ = timeout(TO_FINISH, converse(stream, &shared)).await;
            drop(place);
        });
    }
}

async fn converse(stream: TcpStream, shared: &Shared) -> hyper::Result<()> {
    stream.set_nodelay(true).unwrap_or_default();
    let service = hyper::service::service_fn(|request| async {
        let answer = answer(request, shared).await;
        let refuse = |it: Refusal| json(it.status, &object! { error: it.cause });
        Ok::<_, Infallible>(with_policy(answer.unwrap_or_else(refuse), shared))
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TO_SEND);
    http.keep_alive(false).max_buf_size(MOST_HEADER_BYTES);
    http.serve_connection(TokioIo::new(stream), service).await
}

type Answer = Response<Full<Bytes>>;

async fn answer(request: Request<Incoming>, shared: &Shared) -> Result<Answer, Refusal> {
    let (head, body) = request.into_parts();
    gate::admit(&head, &shared.tokens)?;
    let wrong_method = |cause| Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, cause));
    if head.method != Method::GET && head.method != Method::POST {
        return wrong_method("use GET or POST");
    }
    let name = match (head.uri.path(), head.uri.path().strip_prefix("/api/")) {
        ("/", _) => {
            return Ok(typed(StatusCode::OK, "text/html; charset=utf-8", shared.page.clone()));
        }
        (_, Some("token")) => {
            return Ok(json(StatusCode::OK, &object! { token: shared.tokens.current }));
        }
        (_, Some(name)) => name,
        (_, None) => return Err(Refusal::new(StatusCode::NOT_FOUND, "there is no such page")),
    };
    let call = Call::parse(name, &read(body).await?)?;
    if call.changes_the_game() && head.method != Method::POST {
        return wrong_method("a call that changes the game needs POST");
    }
    ask(call, shared).await.map(|data| json(StatusCode::OK, &data))
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || {
        let cause = format!("a body can have up to {MOST_BODY_BYTES} bytes");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    };
    if body.size_hint().lower() > MOST_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(TO_SEND, Limited::new(body, MOST_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::new(StatusCode::BAD_REQUEST, error)),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not come in time")),
    }
}

/// A call that is given up on here is never carried out.
async fn ask(call: Call, shared: &Shared) -> Result<Data, Refusal> {
    let busy =
        || Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the game is not polling the inspector");
    let (taken, mut taking) = oneshot::channel();
    shared.calls.try_send(Letter { call, taken }).map_err(|_| busy())?;
    let reply = match timeout(TO_POLL, &mut taking).await {
        Ok(reply) => reply.ok(),
        Err(_) => {
            taking.close();
            taking.try_recv().ok()
        }
    };
    reply.ok_or_else(busy)?.await.map_err(|_| busy())?.map(|reply| reply())
}

fn json(status: StatusCode, data: &Data) -> Answer {
    let body = serde_json::to_vec(data).expect("data has only keys that are text");
    typed(status, "application/json", body.into())
}

fn typed(status: StatusCode, media_type: &'static str, body: Bytes) -> Answer {
    let mut answer = Response::new(Full::new(body));
    *answer.status_mut() = status;
    answer.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    answer
}

fn with_policy(mut answer: Answer, shared: &Shared) -> Answer {
    let headers = answer.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, shared.policy.clone());
    for (name, value) in [
        ("cache-control", "no-store"),
        ("cross-origin-resource-policy", "same-origin"),
        // With `no-referrer`, browsers would give the page's own calls the origin `null`.
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    answer
}
